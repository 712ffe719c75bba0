// Ascend C's element types and its views of the Unified Buffer and of global memory.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "tests/ascend/emulator/core.hpp"

/// The 16-bit types convert and do nothing else, as the scalar unit has no arithmetic on them.
struct half {
    half() = default;
    explicit half(float value);
    explicit operator float() const;
    std::uint16_t bits = 0;
};

struct bfloat16_t {
    bfloat16_t() = default;
    explicit bfloat16_t(float value);
    explicit operator float() const;
    std::uint16_t bits = 0;
};

namespace ascend_emulator {

template <class T, class... Allowed>
inline constexpr bool kIsOneOf = (std::is_same_v<T, Allowed> || ...);

template <class T>
T load(const std::byte* array, std::size_t index) {
    T value;
    std::memcpy(&value, array + index * sizeof(T), sizeof(T));
    return value;
}

template <class T>
void store(std::byte* array, std::size_t index, T value) {
    std::memcpy(array + index * sizeof(T), &value, sizeof(T));
}

}  // namespace ascend_emulator

namespace AscendC {

template <class T>
struct LocalTensor {
    LocalTensor operator[](std::uint32_t index) const {
        return {{place.slab, place.offset + index * sizeof(T)}};
    }

    template <class U>
    [[nodiscard]] LocalTensor<U> ReinterpretCast() const {
        return {place};
    }

    [[nodiscard]] T GetValue(std::uint32_t index) const {
        return ascend_emulator::load<T>(element(ascend_emulator::Access::Read, index), 0);
    }

    void SetValue(std::uint32_t index, T value) const {
        ascend_emulator::store(element(ascend_emulator::Access::Write, index), 0, value);
    }

    ascend_emulator::Place place;

private:
    [[nodiscard]] std::byte* element(ascend_emulator::Access access, std::uint32_t index) const {
        issue(ascend_emulator::Pipe::Scalar);
        return touch(ascend_emulator::Pipe::Scalar, access, (*this)[index].place, sizeof(T));
    }
};

/// It has no GetValue or SetValue: those go through a cache that the cores do not keep coherent.
template <class T>
struct GlobalTensor {
    void SetGlobalBuffer(T* first) { address = first; }
    GlobalTensor operator[](std::uint64_t index) const { return {address + index}; }

    T* address = nullptr;
};

}  // namespace AscendC

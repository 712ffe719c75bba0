// The vector instructions, each for the element types that an Atlas A2 has.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>

#include "tests/ascend/emulator/tensors.hpp"

namespace AscendC {
enum class RoundMode { CAST_NONE, CAST_RINT, CAST_CEIL };
}

namespace ascend_emulator {

/// A source may be the destination itself, or lie clear of it.
[[gnu::always_inline]] inline const std::byte* vector_source(Place source, std::size_t source_bytes,
                                                             Place into, std::size_t into_bytes) {
    const bool apart = source.slab != into.slab || source.offset + source_bytes <= into.offset ||
                       into.offset + into_bytes <= source.offset;
    require(apart || (source.offset == into.offset && source_bytes == into_bytes),
            "vector operands overlap in part");
    return touch(Pipe::Vector, Access::Read, source, source_bytes);
}

/// One instruction: into[i] = function(sources[i]...).
template <class T, class Function, class... Sources>
void map_lanes(const AscendC::LocalTensor<T>& into, std::size_t count, Function function,
               const AscendC::LocalTensor<Sources>&... sources) {
    issue(Pipe::Vector);
    std::byte* results = touch(Pipe::Vector, Access::Write, into.place, count * sizeof(T));
    [&](auto... operands) {
        for (std::size_t lane = 0; lane < count; ++lane) {
            store<T>(results, lane, function(load<Sources>(operands, lane)...));
        }
    }(vector_source(sources.place, count * sizeof(Sources), into.place, count * sizeof(T))...);
}

/// The manual does not say whether integers wrap or saturate, so a kernel may rely on neither.
template <class T, class Function, class... Sources>
void arithmetic(const AscendC::LocalTensor<T>& into, std::size_t count, Function function,
                const Sources&... sources) {
    if constexpr (kIsOneOf<T, float, half>) {
        map_lanes(
            into, count, [&](auto... values) { return T(function(float(values)...)); }, sources...);
    } else if constexpr (kIsOneOf<T, std::int16_t, std::int32_t>) {
        map_lanes(
            into, count,
            [&](auto... values) {
                const auto exact = static_cast<std::int64_t>(function(std::int64_t{values}...));
                require(exact == static_cast<T>(exact), "vector integer arithmetic overflows");
                return static_cast<T>(exact);
            },
            sources...);
    } else {
        violate("vector arithmetic does not take this type");
    }
}

template <class T, class Function, class... Sources>
void logic(const AscendC::LocalTensor<T>& into, std::size_t count, Function function,
           const Sources&... sources) {
    require(kIsOneOf<T, std::int16_t, std::uint16_t>, "vector logic does not take this type");
    map_lanes(into, count, function, sources...);
}

template <class T>
void check_shift(T bits) {
    require(kIsOneOf<T, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t>,
            "a vector shift does not take this type");
    require(static_cast<std::uint64_t>(bits) <= 8 * sizeof(T), "a shift is wider than its type");
}

/// A scalar operand, in the type that `arithmetic` computes in.
template <class T>
auto widened(T scalar) {
    return static_cast<std::conditional_t<std::is_integral_v<T>, std::int64_t, float>>(scalar);
}

}  // namespace ascend_emulator

namespace AscendC {

template <class T>
void Add(const LocalTensor<T>& into, const LocalTensor<T>& a, const LocalTensor<T>& b, int count) {
    ascend_emulator::arithmetic(into, count, std::plus<>(), a, b);
}

template <class T>
void Sub(const LocalTensor<T>& into, const LocalTensor<T>& a, const LocalTensor<T>& b, int count) {
    ascend_emulator::arithmetic(into, count, std::minus<>(), a, b);
}

template <class T>
void Mul(const LocalTensor<T>& into, const LocalTensor<T>& a, const LocalTensor<T>& b, int count) {
    ascend_emulator::arithmetic(into, count, std::multiplies<>(), a, b);
}

template <class T>
void Adds(const LocalTensor<T>& into, const LocalTensor<T>& a, const T& scalar, int count) {
    const auto b = ascend_emulator::widened(scalar);
    ascend_emulator::arithmetic(
        into, count, [b](auto value) { return value + b; }, a);
}

template <class T>
void Muls(const LocalTensor<T>& into, const LocalTensor<T>& a, const T& scalar, int count) {
    const auto b = ascend_emulator::widened(scalar);
    ascend_emulator::arithmetic(
        into, count, [b](auto value) { return value * b; }, a);
}

/// into = factor into + addend
template <class T>
void FusedMulAdd(const LocalTensor<T>& into, const LocalTensor<T>& factor,
                 const LocalTensor<T>& addend, int count) {
    ascend_emulator::require(ascend_emulator::kIsOneOf<T, float, half>,
                             "FusedMulAdd does not take this type");
    ascend_emulator::arithmetic(
        into, count, [](auto a, auto b, auto c) { return a * b + c; }, into, factor, addend);
}

template <class T>
void And(const LocalTensor<T>& into, const LocalTensor<T>& a, const LocalTensor<T>& b, int count) {
    ascend_emulator::logic(into, count, std::bit_and<>(), a, b);
}

template <class T>
void Or(const LocalTensor<T>& into, const LocalTensor<T>& a, const LocalTensor<T>& b, int count) {
    ascend_emulator::logic(into, count, std::bit_or<>(), a, b);
}

template <class T>
void ShiftLeft(const LocalTensor<T>& into, const LocalTensor<T>& a, const T& bits, int count) {
    ascend_emulator::check_shift(bits);
    ascend_emulator::map_lanes(
        into, count,
        [bits](T value) {
            const std::uint64_t shifted = static_cast<std::uint64_t>(value) << bits;
            const std::uint64_t kept_sign = std::is_signed_v<T> ? 1ULL << (8 * sizeof(T) - 1) : 0;
            return static_cast<T>((shifted & ~kept_sign) | (value & kept_sign));
        },
        a);
}

template <class T>
void ShiftRight(const LocalTensor<T>& into, const LocalTensor<T>& a, const T& bits, int count) {
    ascend_emulator::check_shift(bits);
    ascend_emulator::map_lanes(
        into, count, [bits](std::int64_t value) { return static_cast<T>(value >> bits); }, a);
}

template <class T>
void Duplicate(const LocalTensor<T>& into, const T& value, int count) {
    ascend_emulator::require(sizeof(T) == 2 || sizeof(T) == 4, "Duplicate does not take this type");
    ascend_emulator::map_lanes(into, count, [value] { return value; });
}

template <class T, class U>
void Cast(const LocalTensor<T>& into, const LocalTensor<U>& from, RoundMode mode,
          std::uint32_t count) {
    using ascend_emulator::kIsOneOf;
    const bool to_float = std::is_same_v<T, float>;
    const bool from_float = std::is_same_v<U, float>;
    const bool allowed =
        mode == RoundMode::CAST_NONE   ? to_float && kIsOneOf<U, half, bfloat16_t, std::int32_t>
        : mode == RoundMode::CAST_RINT ? from_float && kIsOneOf<T, half, bfloat16_t>
                                       : from_float && to_float;
    ascend_emulator::require(allowed, "Cast does not take these types with this rounding");
    ascend_emulator::map_lanes(
        into, count,
        [mode](U value) {
            const auto real = static_cast<float>(value);
            return static_cast<T>(mode == RoundMode::CAST_CEIL ? std::ceil(real) : real);
        },
        from);
}

}  // namespace AscendC

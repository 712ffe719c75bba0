// Copies between global memory and the Unified Buffer.
#pragma once

#include <cstdint>

#include "tests/ascend/emulator/tensors.hpp"

namespace AscendC {

/// Strides are gaps: bytes in global memory, 32-byte blocks in the Unified Buffer.
struct DataCopyExtParams {
    std::uint16_t blockCount;
    std::uint32_t blockLen;
    std::uint32_t srcStride;
    std::uint32_t dstStride;
    std::uint32_t rsv;
};

/// Only its default is emulated, with which the rest of a row's last block holds anything.
template <class T>
struct DataCopyPadExtParams {};

}  // namespace AscendC

namespace ascend_emulator {

void copy_in(Place into, const void* from, AscendC::DataCopyExtParams rows,
             std::size_t element_bytes);
void copy_out(void* into, Place from, AscendC::DataCopyExtParams rows, std::size_t element_bytes);

}  // namespace ascend_emulator

namespace AscendC {

template <class T>
void DataCopyPad(const LocalTensor<T>& into, const GlobalTensor<T>& from,
                 const DataCopyExtParams& rows, const DataCopyPadExtParams<T>& /*padding*/) {
    ascend_emulator::copy_in(into.place, from.address, rows, sizeof(T));
}

template <class T>
void DataCopyPad(const GlobalTensor<T>& into, const LocalTensor<T>& from,
                 const DataCopyExtParams& rows) {
    ascend_emulator::copy_out(into.address, from.place, rows, sizeof(T));
}

template <class T>
void SetAtomicAdd() {
    ascend_emulator::require(!std::is_unsigned_v<T> && sizeof(T) <= 4,
                             "SetAtomicAdd does not take this type");
    ascend_emulator::require(std::is_same_v<T, std::int32_t>, "only int32 atomics are emulated");
    ascend_emulator::registers().adds_atomically = true;
}

inline void DisableDmaAtomic() {
    ascend_emulator::registers().adds_atomically = false;
}

}  // namespace AscendC

// What each type's sums and results are held in, and how sums become results.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/portable/narrow_floats.h"
#include "core/types.hpp"

namespace bench4xpu::cuda::gemm {

template <Type kType>
struct Elements {
    static constexpr bool kHalf = kType == Type::Fp16 || kType == Type::Bf16;
    static constexpr int kBytes = size_of(kType);
    using Real = std::conditional_t<kType == Type::Fp64, double, float>;
    using Sum = std::conditional_t<kType == Type::Int8, std::int32_t, Real>;
    using Result = std::conditional_t<kHalf, std::uint16_t, Sum>;
    using Operand = std::conditional_t<kType == Type::Int8, std::uint8_t, Result>;
};

/// Two sums rounded to fp16 or bf16, the first in the low half.
template <Type kType>
__device__ __forceinline__ std::uint32_t narrow_pair(float low, float high) {
    std::uint32_t pair = 0;
#if __CUDA_ARCH__ >= 800
    if constexpr (kType == Type::Fp16) {
        asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
    } else {
        asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
    }
#else
    const auto narrow = kType == Type::Fp16 ? float_to_fp16 : float_to_bf16;
    pair = narrow(low) | static_cast<std::uint32_t>(narrow(high)) << 16;
#endif
    return pair;
}

/// Neighbours in a row, aligned so that they move in one instruction.
template <class Value, int kCount>
struct alignas(sizeof(Value) * kCount) Run {
    Value at[kCount];
};

__device__ __forceinline__ std::uint32_t shared_address(const void* pointer) {
    return static_cast<std::uint32_t>(__cvta_generic_to_shared(pointer));
}

}  // namespace bench4xpu::cuda::gemm

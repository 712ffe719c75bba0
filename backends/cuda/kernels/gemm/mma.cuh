// The warp-wide matrix instruction: 16 rows x 8 columns x 32 bytes of k, from registers.
// Older cards build the same product from smaller instructions with the same layout.
#pragma once

#include <cstdint>

#include "backends/cuda/kernels/gemm/elements.cuh"

namespace bench4xpu::cuda::gemm {

#define B4X_MMA_16X8(types, sum)                                           \
    asm("mma.sync.aligned.m16n8" types                                     \
        " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
        : sum(sums[0]), sum(sums[1]), sum(sums[2]), sum(sums[3])           \
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))

/// `a` holds rows 0 to 7 and 8 to 15 of the first 16 bytes of k, then of the second; `b` holds
/// the first and second 16 bytes.
template <Type kType, class Sum>
__device__ __forceinline__ void mma(Sum (&sums)[4], const std::uint32_t* a,
                                    const std::uint32_t* b) {
#if __CUDA_ARCH__ >= 800
    if constexpr (kType == Type::Fp16) {
        B4X_MMA_16X8("k16.row.col.f32.f16.f16.f32", "+f");
    } else if constexpr (kType == Type::Bf16) {
        B4X_MMA_16X8("k16.row.col.f32.bf16.bf16.f32", "+f");
    } else if constexpr (kType == Type::Tf32) {
        B4X_MMA_16X8("k8.row.col.f32.tf32.tf32.f32", "+f");
    } else {
        B4X_MMA_16X8("k32.row.col.s32.s8.s8.s32", "+r");
    }
#else
    if constexpr (kType == Type::Fp16) {
#pragma unroll
        for (int k = 0; k < 2; ++k) {
            asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
                " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                : "r"(a[2 * k]), "r"(a[2 * k + 1]), "r"(b[k]));
        }
    } else if constexpr (kType == Type::Int8) {
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
                : "+r"(sums[i % 2 * 2]), "+r"(sums[i % 2 * 2 + 1])
                : "r"(a[i]), "r"(b[i / 2]));
        }
    }
#endif
}

#undef B4X_MMA_16X8

/// `a` holds rows 0 to 7 and 8 to 15.
template <Type kType>
__device__ __forceinline__ void mma(double (&sums)[4], const double* a, const double* b) {
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
        " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
        : "d"(a[0]), "d"(a[1]), "d"(b[0]));
#else
#pragma unroll
    for (int i = 0; i < 2; ++i) {
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(sums[2 * i]), "+d"(sums[2 * i + 1])
            : "d"(a[i]), "d"(b[0]));
    }
#endif
}

/// Four blocks of 8 rows x 16 bytes. Each lane names one row; tf32 is rounded on the way.
template <Type kType>
__device__ __forceinline__ void load_blocks(std::uint32_t (&into)[4], const void* row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(into[0]), "=r"(into[1]), "=r"(into[2]), "=r"(into[3])
                 : "r"(shared_address(row))
                 : "memory");
    if constexpr (kType == Type::Tf32) {
        // The tensor cores drop the low 13 bits, so adding half of that unit rounds.
#pragma unroll
        for (std::uint32_t& bits : into) {
            bits += 0x1000;
        }
    }
}

}  // namespace bench4xpu::cuda::gemm

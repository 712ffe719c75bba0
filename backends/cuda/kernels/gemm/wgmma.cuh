// Hopper's warpgroup matrix instruction: 64 rows x kColumns x 32 bytes of k, from shared memory.
// PTX wants every accumulator register spelled out, which is all that the macros here do.
#pragma once

#include <cstdint>

#include "core/types.hpp"

namespace bench4xpu::cuda::gemm {

/// Describes rows of 128 bytes of k in the 128-byte swizzle, which repeats every 1024 bytes.
__device__ __forceinline__ std::uint64_t wgmma_operand(std::uint32_t address) {
    constexpr std::uint64_t kSwizzle = std::uint64_t{1} << 62;
    constexpr std::uint64_t kStride = std::uint64_t{1024 / 16} << 32;
    return kSwizzle | kStride | (address & 0x3FFFF) / 16;
}

__device__ __forceinline__ void wgmma_begin() {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ __forceinline__ void wgmma_commit() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/// Waits until at most kRunning of the committed groups are left.
template <int kRunning>
__device__ __forceinline__ void wgmma_wait() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kRunning) : "memory");
}

/// The compiler believes that the instructions finish when they are issued. Touching each sum
/// keeps it from moving their other uses into the time between issue and wait.
template <int kCount>
__device__ __forceinline__ void pin(std::uint32_t (&sums)[kCount]) {
#pragma unroll
    for (std::uint32_t& sum : sums) {
        asm volatile("" : "+r"(sum));
    }
}

/// Tells the compiler that these registers hold nothing that is needed.
template <int kCount>
__device__ __forceinline__ void forget(std::uint32_t (&registers)[kCount]) {
#pragma unroll
    for (std::uint32_t& bits : registers) {
        asm volatile("" : "=r"(bits));
    }
}

#define B4X_NAMES_16 "%3, %4, %5, %6, %7, %8, %9, %10"
#define B4X_NAMES_32 B4X_NAMES_16 ", %11, %12, %13, %14, %15, %16, %17, %18"
#define B4X_NAMES_48 B4X_NAMES_32 ", %19, %20, %21, %22, %23, %24, %25, %26"
#define B4X_NAMES_64 B4X_NAMES_48 ", %27, %28, %29, %30, %31, %32, %33, %34"
#define B4X_NAMES_80 B4X_NAMES_64 ", %35, %36, %37, %38, %39, %40, %41, %42"
#define B4X_NAMES_96 B4X_NAMES_80 ", %43, %44, %45, %46, %47, %48, %49, %50"
#define B4X_NAMES_112 B4X_NAMES_96 ", %51, %52, %53, %54, %55, %56, %57, %58"
#define B4X_NAMES_128 B4X_NAMES_112 ", %59, %60, %61, %62, %63, %64, %65, %66"
#define B4X_NAMES_144 B4X_NAMES_128 ", %67, %68, %69, %70, %71, %72, %73, %74"
#define B4X_NAMES_160 B4X_NAMES_144 ", %75, %76, %77, %78, %79, %80, %81, %82"
#define B4X_NAMES_176 B4X_NAMES_160 ", %83, %84, %85, %86, %87, %88, %89, %90"
#define B4X_NAMES_192 B4X_NAMES_176 ", %91, %92, %93, %94, %95, %96, %97, %98"
#define B4X_NAMES_208 B4X_NAMES_192 ", %99, %100, %101, %102, %103, %104, %105, %106"
#define B4X_NAMES_224 B4X_NAMES_208 ", %107, %108, %109, %110, %111, %112, %113, %114"
#define B4X_NAMES_240 B4X_NAMES_224 ", %115, %116, %117, %118, %119, %120, %121, %122"
#define B4X_NAMES_256 B4X_NAMES_240 ", %123, %124, %125, %126, %127, %128, %129, %130"

#define B4X_FOUR(i) "+r"(sums[i]), "+r"(sums[i + 1]), "+r"(sums[i + 2]), "+r"(sums[i + 3])
#define B4X_EIGHT(i) B4X_FOUR(i), B4X_FOUR(i + 4)
#define B4X_SUMS_16 B4X_EIGHT(0)
#define B4X_SUMS_32 B4X_SUMS_16, B4X_EIGHT(8)
#define B4X_SUMS_48 B4X_SUMS_32, B4X_EIGHT(16)
#define B4X_SUMS_64 B4X_SUMS_48, B4X_EIGHT(24)
#define B4X_SUMS_80 B4X_SUMS_64, B4X_EIGHT(32)
#define B4X_SUMS_96 B4X_SUMS_80, B4X_EIGHT(40)
#define B4X_SUMS_112 B4X_SUMS_96, B4X_EIGHT(48)
#define B4X_SUMS_128 B4X_SUMS_112, B4X_EIGHT(56)
#define B4X_SUMS_144 B4X_SUMS_128, B4X_EIGHT(64)
#define B4X_SUMS_160 B4X_SUMS_144, B4X_EIGHT(72)
#define B4X_SUMS_176 B4X_SUMS_160, B4X_EIGHT(80)
#define B4X_SUMS_192 B4X_SUMS_176, B4X_EIGHT(88)
#define B4X_SUMS_208 B4X_SUMS_192, B4X_EIGHT(96)
#define B4X_SUMS_224 B4X_SUMS_208, B4X_EIGHT(104)
#define B4X_SUMS_240 B4X_SUMS_224, B4X_EIGHT(112)
#define B4X_SUMS_256 B4X_SUMS_240, B4X_EIGHT(120)

// The inputs are listed as outputs so that they come first, with the same numbers at every width.
#define B4X_INSTRUCTION(columns, types, options)                                    \
    asm volatile(                                                                   \
        "{ .reg .pred keep; setp.ne.b32 keep, %2, 0;"                               \
        "wgmma.mma_async.sync.aligned.m64n" #columns types " {" B4X_NAMES_##columns \
        "}, %0, %1, keep" options "; }"                                             \
        : "+l"(a), "+l"(b), "+r"(keep), B4X_SUMS_##columns)

#define B4X_WGMMA(columns)                                                                    \
    template <Type kType>                                                                     \
    __device__ __forceinline__ void wgmma(std::uint32_t(&sums)[columns / 2], std::uint64_t a, \
                                          std::uint64_t b, std::uint32_t keep) {              \
        if constexpr (kType == Type::Fp16) {                                                  \
            B4X_INSTRUCTION(columns, "k16.f32.f16.f16", ", 1, 1, 0, 0");                      \
        } else if constexpr (kType == Type::Bf16) {                                           \
            B4X_INSTRUCTION(columns, "k16.f32.bf16.bf16", ", 1, 1, 0, 0");                    \
        } else if constexpr (kType == Type::Tf32) {                                           \
            B4X_INSTRUCTION(columns, "k8.f32.tf32.tf32", ", 1, 1");                           \
        } else if constexpr (kType == Type::Fp8) {                                            \
            B4X_INSTRUCTION(columns, "k32.f32.e4m3.e4m3", ", 1, 1");                          \
        } else {                                                                              \
            B4X_INSTRUCTION(columns, "k32.s32.s8.s8", "");                                    \
        }                                                                                     \
    }

/// sums = (keep ? sums : 0) + A B^T, asynchronously. The sums are the bits of floats or integers.
B4X_WGMMA(16)
B4X_WGMMA(32)
B4X_WGMMA(64)
B4X_WGMMA(80)
B4X_WGMMA(96)
B4X_WGMMA(128)
B4X_WGMMA(144)
B4X_WGMMA(160)
B4X_WGMMA(176)
B4X_WGMMA(192)
B4X_WGMMA(208)
B4X_WGMMA(224)
B4X_WGMMA(240)
B4X_WGMMA(256)

}  // namespace bench4xpu::cuda::gemm

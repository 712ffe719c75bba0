// An fp32 product from three fp16 ones, after Ootomo and Yokota (2022). Each row is scaled by a
// power of two into fp16's range, and each number written as high + low, which keeps 22 bits.
// The wgmma kernels then add low x high, high x low and high x high. 128 bytes of a split row hold
// the high halves of 32 numbers and then their low halves, so it loads like a row of fp32.
#include <cuda_fp16.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "backends/cuda/kernels/gemm/tuned.hpp"
#include "backends/cuda/kernels/gemm/unaligned.cuh"
#include "backends/cuda/kernels/grid.hpp"
#include "workloads/gemm/split_layout.hpp"

namespace bench4xpu::cuda::gemm {
namespace {

constexpr std::uint32_t kSplittingThreads = 1024;

/// The rows of A, then those of B.
struct Splitting {
    const float* a;
    const float* b;
    std::uint32_t* halves;
    int* exponents;
    std::uint64_t a_rows;
    std::uint64_t rows;
    std::uint32_t k;
    std::uint32_t stride;
    std::uint32_t row_warps;  ///< a power of two, at most 8
};

/// Writes the halves of four numbers from `column` on.
__device__ __forceinline__ void split_four(const Words& numbers, int exponent, std::uint32_t* row,
                                           std::uint32_t column) {
    Run<__half2, 2> highs;
    Run<__half2, 2> lows;
#pragma unroll
    for (int i = 0; i < 2; ++i) {
        const float even = times_power_of_two(__uint_as_float(numbers.at[2 * i]), -exponent);
        const float odd = times_power_of_two(__uint_as_float(numbers.at[2 * i + 1]), -exponent);
        highs.at[i] = __floats2half2_rn(even, odd);
        lows.at[i] =
            __floats2half2_rn(even - __low2float(highs.at[i]), odd - __high2float(highs.at[i]));
    }
    auto* to = reinterpret_cast<Run<__half2, 2>*>(row + column / 32 * 32 + column % 32 / 2);
    to[0] = highs;
    to[8] = lows;
}

/// A row is read twice, for its largest number and then, from the cache, to be split.
template <bool kAligned>
__global__ void __launch_bounds__(kSplittingThreads, 1)
    split_rows(const __grid_constant__ Splitting splitting) {
    constexpr int kInFlight = kAligned ? 4 : 2;
    __shared__ std::uint32_t warp_largest[kSplittingThreads / 32];
    const std::uint32_t row_threads = 32 * splitting.row_warps;
    const std::uint32_t group_rows = kSplittingThreads / row_threads;
    const std::uint32_t own_row = threadIdx.x / row_threads;
    for (std::uint64_t first = blockIdx.x * group_rows; first < splitting.rows;
         first += gridDim.x * group_rows) {
        const std::uint64_t row = first + own_row;
        const float* from = row < splitting.a_rows
                                ? splitting.a + row * splitting.k
                                : splitting.b + (row - splitting.a_rows) * splitting.k;
        const std::uint32_t end = row < splitting.rows ? splitting.stride : 0;
        const auto for_each_four = [&](std::uint64_t policy, const auto& use) {
            for (std::uint32_t start = threadIdx.x % row_threads * 4; start < end;
                 start += kInFlight * row_threads * 4) {
                RowLoad<kAligned> loads[kInFlight];
#pragma unroll
                for (int i = 0; i < kInFlight; ++i) {
                    const std::uint32_t column = start + i * row_threads * 4;
                    loads[i] = {reinterpret_cast<const char*>(from + column),
                                4 * min(static_cast<int>(splitting.k - column), 4), policy};
                }
#pragma unroll
                for (int i = 0; i < kInFlight; ++i) {
                    use(loads[i].words(), start + i * row_threads * 4);
                }
            }
        };

        std::uint32_t largest = 0;  // magnitudes are ordered like their bits
        for_each_four(cache_policy(false), [&](const Words& numbers, std::uint32_t /*column*/) {
#pragma unroll
            for (const std::uint32_t bits : numbers.at) {
                largest = max(largest, bits & 0x7FFFFFFFU);
            }
        });
        for (int distance = 1; distance < 32; distance *= 2) {
            largest = max(largest, __shfl_xor_sync(~0U, largest, distance));
        }
        __syncthreads();
        if (threadIdx.x % 32 == 0) {
            warp_largest[threadIdx.x / 32] = largest;
        }
        __syncthreads();
        for (std::uint32_t warp = 0; warp < splitting.row_warps; ++warp) {
            largest = max(largest, warp_largest[own_row * splitting.row_warps + warp]);
        }

        const int exponent = static_cast<int>(largest >> 23) - 127 - 14;  // to [2^14, 2^15)
        for_each_four(cache_policy(true), [&](const Words& numbers, std::uint32_t column) {
            if (column < end) {
                split_four(numbers, exponent, splitting.halves + row * splitting.stride, column);
            }
        });
        if (threadIdx.x % row_threads == 0 && row < splitting.rows) {
            splitting.exponents[row] = exponent;
        }
    }
}

}  // namespace

Candidates split_kernels(const Product& product, const Workers& workers, void* scratch) {
    const bench4xpu::gemm::SplitLayout layout({product.m, product.k, product.n, product.batch});
    auto* halves = static_cast<std::uint32_t*>(scratch);
    const Splitting splitting{static_cast<const float*>(product.a),
                              static_cast<const float*>(product.b),
                              halves,
                              reinterpret_cast<int*>(halves + layout.rows * layout.stride),
                              std::uint64_t{product.m} * product.batch,
                              layout.rows,
                              product.k,
                              static_cast<std::uint32_t>(layout.stride),
                              std::bit_floor(std::clamp(product.k / 512, 1U, 8U))};
    Product split = product;
    split.k = split.operand_stride = splitting.stride;
    split.a = halves;
    split.b = halves + splitting.a_rows * splitting.stride;
    split.a_exponents = splitting.exponents;
    split.b_exponents = splitting.exponents + splitting.a_rows;

    Candidates candidates;
    add_wgmma_kernels(candidates, split, workers);
    const Grid grid{
        reinterpret_cast<const void*>(product.k % 4 == 0 ? split_rows<true> : split_rows<false>),
        workers.groups, kSplittingThreads};
    for (Candidate& candidate : candidates) {
        candidate.name = "3 x fp16 " + candidate.name;
        candidate.enqueue = [=, device = workers.device, multiply = candidate.enqueue] {
            grid.launch(device->stream, splitting);
            multiply();
        };
    }
    return candidates;
}

}  // namespace bench4xpu::cuda::gemm

// The loop shared by the GEMM kernels that run on any card. Slabs of k go from global memory to a
// ring in shared memory, and from there a step at a time to registers, each move ahead of its use.
// An `Engine` supplies the layouts and the arithmetic.
#pragma once

#include <cstdint>

#include "backends/cuda/kernels/gemm/elements.cuh"
#include "backends/cuda/kernels/gemm/tiling.hpp"
#include "backends/cuda/kernels/gemm/tuned.hpp"
#include "backends/cuda/runtime.hpp"

namespace bench4xpu::cuda::gemm {

inline constexpr int kStagedThreads = 256;

/// Turing has 64 KiB of shared memory, and no asynchronous copy that a longer ring could hide.
constexpr __host__ __device__ int ring_stages(int architecture) {
    return architecture >= 80 ? 4 : 2;
}

/// Copies one value to shared memory, or zeros if it is not `inside`, by the next `await_copies`.
template <class Value>
__device__ __forceinline__ void copy_async(Value* to, const Value* from, bool inside) {
#if __CUDA_ARCH__ >= 800
    if constexpr (sizeof(Value) == 16) {
        asm volatile(
            "cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(shared_address(to)),
            "l"(from), "r"(inside ? 16 : 0));
    } else if constexpr (sizeof(Value) >= 4) {
        asm volatile(
            "cp.async.ca.shared.global.L2::128B [%0], [%1], %2, %3;" ::"r"(shared_address(to)),
            "l"(from), "n"(sizeof(Value)), "r"(inside ? int{sizeof(Value)} : 0));
    } else
#endif
    {
        *to = inside ? *from : Value{};
    }
}

__device__ __forceinline__ void commit_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

/// Returns when the whole group's copies have landed, but for the last kPending commits.
template <int kPending>
__device__ __forceinline__ void await_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(kPending) : "memory");
#endif
    __syncthreads();
}

/// Row `block + row` of a tile's kRows rows of A followed by its rows of B. Past an operand's edge
/// it is the last row again, whose results are never stored.
template <class Operand, int kRows>
__device__ __forceinline__ const Operand* operand_row(const Product& product, Corner corner,
                                                      int block, std::uint32_t row) {
    const bool of_a = block < kRows;
    const std::uint32_t rows = of_a ? product.m : product.n;
    row += of_a ? corner.row + block : corner.column + block - kRows;
    return static_cast<const Operand*>(of_a ? product.a : product.b) +
           (std::uint64_t{corner.matrix} * rows + min(row, rows - 1)) * product.k;
}

/// Stores those of a run of sums that lie inside C. The column is a multiple of the run's length.
template <Type kType, class Sum, int kCount>
__device__ __forceinline__ void store_run(const Product& product, Corner at,
                                          const Run<Sum, kCount>& sums) {
    using Result = typename Elements<kType>::Result;
    if (at.row >= product.m || at.column >= product.n) {
        return;
    }
    Run<Result, kCount> results;
    if constexpr (Elements<kType>::kHalf) {
#pragma unroll
        for (int i = 0; i < kCount; i += 2) {
            const std::uint32_t pair = narrow_pair<kType>(sums.at[i], sums.at[i + 1]);
            results.at[i] = pair;
            results.at[i + 1] = pair >> 16;
        }
    } else {
        results = sums;
    }
    Result* to = static_cast<Result*>(product.c) +
                 (std::uint64_t{at.matrix} * product.m + at.row) * product.n + at.column;
    if (product.n % kCount == 0) {
        *reinterpret_cast<Run<Result, kCount>*>(to) = results;
        return;
    }
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
        if (at.column + i < product.n) {
            to[i] = results.at[i];
        }
    }
}

template <class Engine, int kStages>
__device__ __forceinline__ void multiply_tile(const Product& product, Corner corner,
                                              typename Engine::Slab* ring) {
    Engine engine(product, corner);
    std::uint32_t fetched = 0;  // elements of k
#pragma unroll 1
    for (int stage = 0; stage < kStages - 1; ++stage, fetched += Engine::kDepth) {
#pragma unroll
        for (int step = 0; step < Engine::kSteps; ++step) {
            engine.fetch(ring[stage], fetched, step);
        }
        commit_copies();
    }
    await_copies<kStages - 2>();

    typename Engine::Fragments fragments[2];
    engine.read(fragments[0], ring[0], 0);
    int reading = 0;
    int filling = kStages - 1;
#pragma unroll 1
    for (; fetched < product.k + (kStages - 1) * Engine::kDepth; fetched += Engine::kDepth) {
#pragma unroll
        for (int step = 0; step < Engine::kSteps; ++step) {
            engine.fetch(ring[filling], fetched, step);
            if (step == Engine::kSteps - 1) {
                commit_copies();
                await_copies<kStages - 2>();
                filling = reading;
                reading = (reading + 1) % kStages;
            }
            engine.read(fragments[(step + 1) % 2], ring[reading], (step + 1) % Engine::kSteps);
            engine.multiply(fragments[step % 2]);
        }
    }
    await_copies<0>();
    engine.store(corner);
}

template <class Engine>
__global__ void __launch_bounds__(kStagedThreads, 1)
    staged_gemm(const __grid_constant__ Product product, const Tiling tiling) {
    static_assert(
        Engine::kDepth % Engine::kSteps == 0 && Engine::kSteps % 2 == 0,
        "a slab is an even number of whole steps, since two sets of fragments take turns");
#if defined(__CUDA_ARCH__)
    extern __shared__ __align__(128) char staged_shared[];
    if constexpr (Engine::runs_on(__CUDA_ARCH__ / 10)) {
        for (std::uint32_t tile = blockIdx.x; tile < tiling.count(); tile += gridDim.x) {
            multiply_tile<Engine, ring_stages(__CUDA_ARCH__ / 10)>(
                product, tiling.corner(tile),
                reinterpret_cast<typename Engine::Slab*>(staged_shared));
        }
    }
#endif
}

/// Adds those of the engines that are made for this product's type and this architecture.
template <class... Engines>
void add_staged_kernels(Candidates& into, const Product& product, const Team& team) {
    const auto add = [&]<class Engine>(const Engine* /*unused*/) {
        if (product.type != Engine::kType || !Engine::runs_on(team.instructions.architecture)) {
            return;
        }
        const Tiling tiling(product, Engine::kRows, Engine::kColumns);
        const std::uint32_t groups = tiling.teams_needed(team.groups);
        const int shared_bytes =
            ring_stages(team.instructions.architecture) * sizeof(typename Engine::Slab);
        const auto kernel = staged_gemm<Engine>;
        check(
            cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes),
            "cudaFuncSetAttribute");
        into.push_back({tile_name(Engine::kFamily, Engine::kRows, Engine::kColumns),
                        [=] {
                            kernel<<<groups, kStagedThreads, shared_bytes, team.device->stream>>>(
                                product, tiling);
                            check(cudaGetLastError(), "kernel launch");
                        },
                        tiling.rough_cycles(product, groups, Engine::kProductsPerCycle, 64)});
    };
    (add(static_cast<const Engines*>(nullptr)), ...);
}

}  // namespace bench4xpu::cuda::gemm

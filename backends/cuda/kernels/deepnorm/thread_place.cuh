// What DeepNorm's kernels share: sums over the threads of a row, and prefetching.
#pragma once

#include "core/portable/portable.h"

namespace bench4xpu::cuda::deepnorm {

inline constexpr u32 kGroupThreads = 1024;
inline constexpr u32 kWarpThreads = 32;
inline constexpr u32 kGroupWarps = kGroupThreads / kWarpThreads;

/// A thread's place in its group.
struct ThreadPlace {
    u32 team_threads;
    u32 tile_threads;
    u32 slot;
    u32 team;  ///< within the slot
    u32 lane;  ///< within the team

    __device__ ThreadPlace(u32 team_size, u32 teams)
        : team_threads(team_size),
          tile_threads(team_size * teams),
          slot(threadIdx.x / tile_threads),
          team(threadIdx.x % tile_threads / team_size),
          lane(threadIdx.x % team_size) {}

    /// The team's total. It is also a barrier for the slot, and `partials` is free after the next.
    __device__ float team_sum(float value, float* partials) const {
        value = sum_within(value, team_threads);
        const u32 warp_lane = threadIdx.x % kWarpThreads;
        if (warp_lane == 0) {
            partials[threadIdx.x / kWarpThreads] = value;
        }
        asm volatile("bar.sync %0, %1;" : : "r"(slot), "r"(tile_threads) : "memory");
        if (team_threads <= kWarpThreads) {
            return value;
        }
        const u32 first_warp = (threadIdx.x - lane) / kWarpThreads;
        const bool has_partial = warp_lane < team_threads / kWarpThreads;
        return sum_within(has_partial ? partials[first_warp + warp_lane] : 0, kWarpThreads);
    }

    __device__ static float sum_within(float value, u32 lanes) {
#pragma unroll
        for (u32 distance = kWarpThreads / 2; distance > 0; distance /= 2) {
            if (distance < lanes) {
                value += __shfl_xor_sync(~0U, value, distance);
            }
        }
        return value;
    }
};

/// Starts a run of elements on its way into the L2 cache.
template <class Element>
__device__ void prefetch(const Element* first, u32 count) {
#if __CUDA_ARCH__ >= 900
    const u64 address = reinterpret_cast<u64>(first) & ~u64{15};
    const u32 bytes = count * sizeof(Element) & ~15U;
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" : : "l"(address), "r"(bytes));
#endif
}

}  // namespace bench4xpu::cuda::deepnorm

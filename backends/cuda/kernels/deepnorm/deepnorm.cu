// Tuned DeepNorm. DRAM limits it: x and gx are read once, and a row stays in registers for both
// moments and the output. A group is 1024 threads whatever H is, and divides itself to suit H:
//   a team takes one row;
//   a slot is the teams that share a barrier, and draws one tile of rows at a time.
// Slots run out of step with each other, so that some are loading while others reduce.
#include <algorithm>
#include <bit>

#include "backends/cuda/kernels/deepnorm/clusters.hpp"
#include "backends/cuda/kernels/deepnorm/slice.cuh"
#include "backends/cuda/kernels/deepnorm/thread_place.cuh"
#include "backends/cuda/kernels/tickets.cuh"
#include "core/arithmetic.hpp"
#include "workloads/deepnorm/params.h"

namespace bench4xpu::cuda::deepnorm {
namespace {

struct Layout {
    DeepNormParams problem;
    u32 team;       ///< threads: a power of two within a warp, or whole warps
    u32 tile_rows;  ///< teams in a slot
    u32 slots;
    u32 tiles;
    float inverse_width;
    bool prefetch;
};

template <class Element, u32 Packs, bool Ragged>
__global__ __launch_bounds__(kGroupThreads, 1) void normalise_tiles(
    Job /*job*/, Layout layout, const Element* __restrict__ x, const Element* __restrict__ gx,
    const Element* __restrict__ gamma, const Element* __restrict__ beta, Element* __restrict__ y,
    float* __restrict__ means, float* __restrict__ variances, u32* counter) {
    __shared__ float partials[2][kGroupWarps];
    __shared__ u32 next_tiles[kGroupWarps];
    const ThreadPlace place(layout.team, layout.tile_rows);
    if (place.slot >= layout.slots) {
        return;
    }
    const Range rows = layout.problem.rows;
    const u32 width = layout.problem.width;
    const bool leads = place.team == 0 && place.lane == 0;
    for (u32 tile = place.slot * gridDim.x + blockIdx.x; tile < layout.tiles;) {
        const u32 ticket = leads ? draw_ticket(counter, layout.tiles) : 0;
        // A team past the last row repeats it, for the barriers' sake, and stores nothing.
        const u64 row = rows.first + u64{tile} * layout.tile_rows + place.team;
        const u64 start = min(row, rows.end - 1) * width;
        const Origin origin{layout.problem.alpha, x[start], gx[start]};
        Slice<Element, Packs, Ragged> slice(start, width, place.lane, layout.team);
        slice.load(x + start, gx + start, origin);
        if (leads) {
            const u32 next = min(u64{ticket} + gridDim.x * u64{layout.slots}, u64{layout.tiles});
            next_tiles[place.slot] = next;
            if (layout.prefetch && next + 1 < layout.tiles) {
                const u64 ahead = (rows.first + u64{next} * layout.tile_rows) * width;
                prefetch(x + ahead, layout.tile_rows * width);
                prefetch(gx + ahead, layout.tile_rows * width);
            }
        }
        const float mean = place.team_sum(slice.sum(), partials[0]) * layout.inverse_width;
        tile = next_tiles[place.slot];
        slice.subtract(mean);
        const float variance =
            place.team_sum(slice.sum_of_squares(), partials[1]) * layout.inverse_width;
        if (row < rows.end) {
            slice.store(y + start, rsqrtf(variance + layout.problem.epsilon), gamma, beta);
            if (place.lane == 0) {
                means[row] = origin.z() + mean;
                variances[row] = variance;
            }
        }
    }
}

/// The most of a row that a group's registers hold.
constexpr u32 kSegment = 16 * kGroupThreads;

template <class Element>
constexpr u32 kSegmentPacks = kSegment / kGroupThreads / Pack<Element>::kSize;

/// For longer rows that no cluster takes, which are read twice. The moments of their segments merge
/// by Chan's formula.
template <class Element>
__global__ __launch_bounds__(kGroupThreads, 1) void normalise_long_rows(
    Job /*job*/, DeepNormParams problem, const Element* __restrict__ x,
    const Element* __restrict__ gx, const Element* __restrict__ gamma,
    const Element* __restrict__ beta, Element* __restrict__ y, float* __restrict__ means,
    float* __restrict__ variances) {
    __shared__ float partials[2][kGroupWarps];
    const ThreadPlace place(kGroupThreads, 1);
    for (u64 row = problem.rows.first + blockIdx.x; row < problem.rows.end; row += gridDim.x) {
        const u64 start = row * problem.width;
        const Origin origin{problem.alpha, x[start], gx[start]};
        const auto length_at = [&](u64 column) -> u32 {
            return min(problem.width - column, u64{kSegment});
        };
        const auto segment_at = [&](u64 column) {
            Slice<Element, kSegmentPacks<Element>, true> slice(start + column, length_at(column),
                                                               threadIdx.x, kGroupThreads);
            slice.load(x + start + column, gx + start + column, origin);
            return slice;
        };
        double mean = 0;
        double squares = 0;
        u64 column = 0;
        for (; column < problem.width; column += kSegment) {
            auto slice = segment_at(column);
            const float length = length_at(column);
            const float own_mean = place.team_sum(slice.sum(), partials[0]) / length;
            slice.subtract(own_mean);
            const double gap = own_mean - mean;
            const float weight = length / (length + column);
            squares +=
                place.team_sum(slice.sum_of_squares(), partials[1]) + gap * gap * weight * column;
            mean += gap * weight;
        }
        const float variance = static_cast<float>(squares) / problem.width;
        // Backwards, since the row's end is the likeliest part to be in the cache still.
        while (column > 0) {
            column -= kSegment;
            auto slice = segment_at(column);
            slice.subtract(mean);
            slice.store(y + start + column, rsqrtf(variance + problem.epsilon), gamma + column,
                        beta + column);
        }
        if (threadIdx.x == 0) {
            means[row] = origin.z() + mean;
            variances[row] = variance;
        }
    }
}

/// Threads for a row. A `ragged` one needs a thread for each element outside its packs.
u32 team_for(u64 width, u32 pack_size, u32 packs, bool ragged) {
    if (packs > 2) {
        return kGroupThreads;  // only one row fits, and fewer loads for each thread finish sooner
    }
    const u64 loose = ragged ? std::min<u64>(width, 2 * pack_size - 2) : 1;
    const u64 needed = std::max(ceil_div(width / pack_size, packs), loose);
    return needed <= kWarpThreads ? std::bit_ceil(needed) : round_up(needed, kWarpThreads);
}

/// What a group prefetches: as much as its share of the memory bus moves in 1.25 us. On an H100
/// that is some 32 KB, and more in flight loses up to 3%.
u64 bytes_in_flight(const DeviceInfo& device) {
    const u64 bytes_per_us = device.memory_bus_bytes_per_s() / 1'000'000;
    return std::max<u64>(bytes_per_us * 5 / 4 / device.compute_units, 32 * 1024);
}

template <class Element>
Layout layout_for(const DeviceInfo& device, const DeepNormParams& problem, u32 packs, bool ragged) {
    constexpr u32 kTileThreads = 256;  // smaller slots would queue up at the counter
    Layout layout{problem, team_for(problem.width, Pack<Element>::kSize, packs, ragged)};
    layout.tile_rows = std::max(kTileThreads / layout.team, 1U);
    layout.tiles = ceil_div(problem.rows.end - problem.rows.first, layout.tile_rows);
    layout.inverse_width = 1.0 / problem.width;

    // Spare slots stay idle. Ragged rows take longer to work through, and need more.
    const u64 wanted_bytes = bytes_in_flight(device) * (1 + (ragged ? 2.0 / sizeof(Element) : 0));
    const u64 tile_bytes = 2 * layout.tile_rows * problem.width * sizeof(Element);
    layout.slots = std::min<u64>(ceil_div(wanted_bytes, tile_bytes),
                                 kGroupThreads / (layout.team * layout.tile_rows));
    layout.prefetch = sizeof(Element) == 2 || tile_bytes <= 56 * 1024;
    return layout;
}

template <class Element, u32 Packs>
Task tiles_task(Device& device, const Launch& launch, Buffers buffers) {
    const auto problem = launch.params.as<DeepNormParams>();
    const bool ragged = problem.width % Pack<Element>::kSize != 0;
    return ticket_task(
        device,
        ragged ? normalise_tiles<Element, Packs, true> : normalise_tiles<Element, Packs, false>,
        layout_for<Element>(device.info, problem, Packs, ragged), launch, buffers);
}

template <class Element>
Kernel deepnorm_kernel(Device& device) {
    return {job_kernel(device, normalise_long_rows<Element>, kGroupThreads).info,
            [&device](const Launch& launch, Buffers buffers) {
                if (launch.shape.threads != kGroupThreads) {
                    throw Unsupported("this kernel's groups have 1024 threads");
                }
                const u64 width = launch.params.as<DeepNormParams>().width;
                if (width > kSegment) {
                    const std::optional<Task> clustered = cluster_task(device, launch, buffers);
                    return clustered
                               ? *clustered
                               : job_task(device, normalise_long_rows<Element>, launch, buffers);
                }
                return width <= kSegment / 2
                           ? tiles_task<Element, 2>(device, launch, buffers)
                           : tiles_task<Element, kSegmentPacks<Element>>(device, launch, buffers);
            }};
}

const Registration kTunedDeepNorm("deepnorm", Variant::Tuned,
                                  [](Device& device, const KernelName& name) {
                                      return name.has("fp32") ? deepnorm_kernel<float>(device)
                                             : name.has("fp16")
                                                 ? deepnorm_kernel<__half>(device)
                                                 : deepnorm_kernel<__nv_bfloat16>(device);
                                  });

}  // namespace
}  // namespace bench4xpu::cuda::deepnorm

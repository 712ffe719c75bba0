// Lays out the table in which a tuned kernel counts before it adds to the histogram.
#pragma once

#include <algorithm>
#include <bit>
#include <optional>

#include "core/launch.hpp"
#include "workloads/splutter/tally_plan.h"

namespace bench4xpu {

inline u64 tally_bytes(const TallyPlan& plan) {
    return u64{plan.rows} * plan.columns * sizeof(u32);
}

/// For `threads` jobs that run side by side. A shared histogram gets up to `most_copies` columns.
/// None where the table does not fit, or clearing and adding it up would cost more than it saves.
inline std::optional<TallyPlan> plan_tally(const Launch& launch, u64 threads, u64 most_copies,
                                           u64 most_bytes) {
    const auto params = launch.params.as<SplutterParams>();
    const bool dense = launch.kernel.has("dense");
    TallyPlan plan{.splutter = params,
                   .rule = kTallySlice,
                   .rows = params.slice,
                   .columns = static_cast<u32>(threads),
                   .reciprocal = UINT32_MAX / params.cells,
                   .minus_rows = 0 - params.cells,
                   .job_stride = dense ? params.slice : 1,
                   .row_stride = dense ? 1 : static_cast<u32>(launch.shape.total_jobs())};
    const u64 updates = params.updates * launch.shape.threads;
    if (launch.kernel.has("shared")) {
        constexpr u64 kUpdatesPerCounter = 16;
        const bool low_bits = std::has_single_bit(params.cells) && params.cells <= 1U << 16U;
        const u64 counters = std::min(most_bytes / sizeof(u32), updates / kUpdatesPerCounter);
        plan.rule = low_bits ? kTallyMask : kTallyModulo;
        plan.rows = params.cells;
        plan.columns =
            static_cast<u32>(std::bit_floor(std::clamp<u64>(counters / plan.rows, 1, most_copies)));
    }
    const bool pays = tally_bytes(plan) <= most_bytes && u64{plan.rows} * plan.columns <= updates;
    return pays ? std::optional(plan) : std::nullopt;
}

/// With a column for each of the 32 banks, no two threads of a warp ever meet. A small group gets
/// fewer, so that enough groups fit on a compute unit.
inline std::optional<TallyPlan> plan_group_tally(const Launch& launch, u64 local_bytes) {
    constexpr u64 kCountersPerThread = 64;
    const u64 threads = launch.shape.threads;
    const u64 copies = threads * kCountersPerThread / launch.params.as<SplutterParams>().cells;
    return plan_tally(launch, threads, std::clamp<u64>(copies, 1, std::min<u64>(threads, 32)),
                      local_bytes);
}

}  // namespace bench4xpu

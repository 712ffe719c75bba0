// Makes the tuned kernels' plan from the workload's parameters.
#pragma once

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/launch.hpp"
#include "workloads/metropolis/multispin/plan.h"

namespace bench4xpu {

inline MultispinPlan plan_multispin(const Launch& launch, u64 workers, u32 tile_words,
                                    u32 most_band_rows) {
    MultispinPlan plan{.lattice = launch.params.as<MetropolisParams>(), .ferromagnet = 1};
    const auto& thresholds = plan.lattice.thresholds;
    for (u32 down = 0; down <= 4; ++down) {
        const bool up_climbs = thresholds[0][down] < kAlwaysFlips;
        plan.up_climbs.at[down] = up_climbs ? ~0U : 0;
        plan.down_climbs.at[down] = thresholds[1][down] < kAlwaysFlips ? ~0U : 0;
        const u32 threshold = thresholds[up_climbs ? 0 : 1][down];
        for (u32 plane = 0; plane < kThresholdBits; ++plane) {
            plan.planes[plane].at[down] = 0 - (threshold >> (kThresholdBits - 1 - plane) & 1);
        }
        if (up_climbs != (down < 2) || thresholds[0][down] != thresholds[1][4 - down]) {
            plan.ferromagnet = 0;
        }
    }

    // Tall bands spread a tile's set-up, which costs about one row; short ones share out evenly.
    plan.band_tiles = static_cast<u32>(ceil_div(plan.lattice.row_words, tile_words));
    u64 least_cost = UINT64_MAX;
    for (u32 rows = 1; rows <= std::min(most_band_rows, plan.lattice.rows); ++rows) {
        const u64 tiles = ceil_div(plan.lattice.rows, rows) * plan.band_tiles;
        const u64 turns = ceil_div(tiles, workers);
        if (tiles <= UINT32_MAX && turns * (rows + 1) < least_cost) {
            least_cost = turns * (rows + 1);
            plan.turns = turns;
            plan.tiles = static_cast<u32>(tiles);
            plan.band_rows = rows;
        }
    }
    if (plan.tiles == 0) {
        throw Unsupported("the lattice has more than 2^32 tiles");
    }
    return plan;
}

/// For kernels in which each job walks tiles of its own, one word wide.
inline MultispinPlan plan_column_walks(const Launch& launch) {
    return plan_multispin(launch, launch.shape.jobs(), 1, 128);
}

}  // namespace bench4xpu

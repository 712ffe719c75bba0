// Multi-spin Metropolis. A group walks down bands of rows, one vector wide, with a word of 32 sites
// in each of its lanes. Philox's multiplies and the shuffles around them are the limit.
#include "backends/openmp/kernels/spin_vector.hpp"
#include "backends/openmp/runtime.hpp"
#include "workloads/metropolis/multispin/planner.hpp"
#include "workloads/metropolis/multispin/walk.h"

namespace bench4xpu::openmp::spin_vector {
namespace {

/// Draws that are made without asking: two leave one site in 256 undecided.
constexpr u32 kEagerDraws = kWords >= 8 ? 3 : 2;

SpinWord pinned(SpinWord word) {
    return word;
}

#include "workloads/metropolis/philox.inc"

#include "workloads/metropolis/multispin/column_draws.inc"
#include "workloads/metropolis/multispin/rule.inc"

/// Few enough that a band's three sets of rows stay in cache until the next tile needs their edges.
constexpr u32 kMostBandRows = 32;

template <bool Ferromagnet>
[[gnu::flatten]] void walk_vector_tile(const MultispinPlan* plan, u32 tile, u32 tile_words,
                                       const u32* before, const u32* neighbours, u32* after) {
    const Band band = band_of(plan, tile);
    const u32 words = plan->lattice.row_words;
    const u32 first_column = tile % plan->band_tiles * tile_words;
    SpinWord column{};
    for (u32 lane = 0; lane < kWords; ++lane) {
        column[lane] = first_column + lane;
    }
    const auto lanes = SpinWord(column < std::min(first_column + tile_words, words));
    const auto first = SpinWord(column == 0);
    const auto last = SpinWord(column == words - 1);
    const u32 top_bit = (plan->lattice.row_sites - 1) % 32;
    const SpinWord valid = lanes & ~(last & ~1U << top_bit);
    const ColumnDraws draws = start_column(column, plan->lattice.step, plan->lattice.key);

    const auto load = [&](const u32* row) { return load_lanes(row + first_column, lanes); };
    const u32* level_row = neighbours + band.level;
    SpinWord above = load(neighbours + band.above);
    SpinWord level = load(level_row);
    u64 own = band.own;
    for (u32 row = band.first_row; row < band.end_row; ++row, own += words, level_row += words) {
        const SpinWord below =
            load(row + 1 == band.end_row ? neighbours + band.beneath : level_row + words);
        const SpinWord aside =
            ((row ^ plan->lattice.step) & 1) != 0
                ? level >> 1 | load_lanes(level_row + first_column + 1, lanes & ~last) << 31 |
                      (last & level_row[0] << top_bit)
                : level << 1 | load_lanes(level_row + first_column - 1, lanes & ~first) >> 31 |
                      (first & level_row[words - 1] >> top_bit);
        const SpinWord spins = load(before + own);
        const SlicedTrial trial =
            open_trial(plan, Ferromagnet, spins, above, below, level, aside, valid);
        store_lanes(after + own + first_column, lanes,
                    spins ^ close_trial(plan, Ferromagnet, trial, draws, column, row));
        above = level;
        level = below;
    }
}

/// A single lane is quicker in the general registers.
template <bool Ferromagnet>
[[gnu::flatten]] void walk_word_tile(const MultispinPlan* plan, u32 tile, u32 /*tile_words*/,
                                     const u32* before, const u32* neighbours, u32* after) {
    walk_tile(plan, Ferromagnet, tile, before, neighbours, after);
}

Task bind_multispin(Device& device, const Launch& launch, Buffers buffers) {
    const auto tile_words = static_cast<u32>(std::min<u64>(launch.shape.threads, kWords));
    const MultispinPlan plan =
        plan_multispin(launch, launch.shape.groups, tile_words, kMostBandRows);
    const auto walk = plan.ferromagnet != 0
                          ? (tile_words == 1 ? walk_word_tile<true> : walk_vector_tile<true>)
                          : (tile_words == 1 ? walk_word_tile<false> : walk_vector_tile<false>);
    return {[=, &device, groups = launch.shape.groups, before = pointer<u32>(buffers[0]),
             neighbours = pointer<u32>(buffers[1]), after = pointer<u32>(buffers[2])] {
        device.for_each_group(groups, [&](u64 group) {
            const u64 end = plan.tiles * (group + 1) / groups;
            for (u64 tile = plan.tiles * group / groups; tile < end; ++tile) {
                walk(&plan, static_cast<u32>(tile), tile_words, before, neighbours, after);
            }
        });
    }};
}

Kernel load_multispin(Device& device, const KernelName& /*name*/) {
    return {device.any_shape(), [&device](const Launch& launch, Buffers buffers) {
                return bind_multispin(device, launch, buffers);
            }};
}

const Registration kMultispin("metropolis", Variant::Tuned, load_multispin);

}  // namespace
}  // namespace bench4xpu::openmp::spin_vector

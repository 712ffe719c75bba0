// The tuned half-sweep in single words, for CUDA and OpenCL alike. A thread walks down a band of
// rows, one word of 32 sites wide, and a warp's words lie side by side. A word takes a little over
// three draws. The limit is the integer unit, which wide multiplies and logic both occupy.
#pragma once

#include "workloads/metropolis/multispin/plan.h"
#include "workloads/metropolis/philox.h"

B4X_NAMESPACE_BEGIN

/// After two draws, one of a warp's 1024 sites is nearly always still undecided.
enum { kEagerDraws = 3 };

/// Hides where a value came from. NVIDIA's compiler would work it out again in every row, to save
/// registers that are not short.
B4X_FUNCTION u32 pinned(u32 value) {
#if defined(B4X_PTX)
    asm volatile("" : "+r"(value));
#endif
    return value;
}

B4X_FUNCTION bool any_set(SpinWord word) {
    return word != 0;
}

#include "workloads/metropolis/multispin/column_draws.inc"
#include "workloads/metropolis/multispin/rule.inc"

/// A tile's rows, and where words lie in the lattice: all are those of the row's first column.
typedef struct {
    u64 own;      ///< the first row
    u64 level;    ///< the same row of the other colour
    u64 above;    ///< the other colour's row before the first
    u64 beneath;  ///< and the one after the last
    u32 first_row;
    u32 end_row;
} Band;

B4X_FUNCTION Band band_of(const MultispinPlan* plan, u32 tile) {
    const u32 rows = plan->lattice.rows;
    const u64 words = plan->lattice.row_words;
    const u64 own_start = (plan->lattice.step & 1) != 0 ? rows : 0;
    const u64 other_start = rows - own_start;
    const u32 first = tile / plan->band_tiles * plan->band_rows;
    const u32 end = rows - first < plan->band_rows ? rows : first + plan->band_rows;
    const Band band = {(own_start + first) * words,
                       (other_start + first) * words,
                       (other_start + (first == 0 ? rows : first) - 1) * words,
                       (other_start + (end == rows ? 0 : end)) * words,
                       first,
                       end};
    return band;
}

B4X_FUNCTION void walk_tile(const MultispinPlan* plan, bool ferromagnet, u32 tile,
                            B4X_GLOBAL const u32* before, B4X_GLOBAL const u32* neighbours,
                            B4X_GLOBAL u32* after) {
    const Band band = band_of(plan, tile);
    const u32 words = plan->lattice.row_words;
    const u32 column = tile % words;
    const u32 last_top_bit = (plan->lattice.row_sites - 1) % 32;
    const u32 top_bit = pinned(column + 1 == words ? last_top_bit : 31);
    const u32 left_top_bit = pinned(column == 0 ? last_top_bit : 31);
    const i32 to_left = (i32)pinned(column == 0 ? words - 1 : ~0U);
    const i32 to_right = (i32)pinned(column + 1 == words ? 0 - column : 1);
    const u32 valid = pinned(~0U >> (31 - top_bit));
    const ColumnDraws draws = start_column(column, plan->lattice.step, plan->lattice.key);

    const u32 beneath = neighbours[band.beneath + column];
    u32 above = neighbours[band.above + column];
    neighbours += band.level + column;
    before += band.own + column;
    after += band.own + column;
    u32 level = *neighbours;
    B4X_NO_UNROLL
    for (u32 row = band.first_row; row < band.end_row; ++row) {
        const bool odd_sites = ((row ^ plan->lattice.step) & 1) != 0;
        const u32 below = row + 1 == band.end_row ? beneath : neighbours[words];
        const u32 edge = neighbours[odd_sites ? to_right : to_left];
        const u32 aside =
            odd_sites ? level >> 1 | edge << top_bit : level << 1 | edge >> left_top_bit;
        const u32 spins = *before;
        const SlicedTrial trial =
            open_trial(plan, ferromagnet, spins, above, below, level, aside, valid);
        *after = spins ^ close_trial(plan, ferromagnet, trial, draws, column, row);
        above = level;
        level = below;
        before += words;
        neighbours += words;
        after += words;
    }
}

/// A group takes tiles that lie together, and its threads take turns among them.
B4X_FUNCTION void walk_tiles(const MultispinPlan* plan, bool ferromagnet, u32 group, u32 threads,
                             u32 thread, B4X_GLOBAL const u32* before,
                             B4X_GLOBAL const u32* neighbours, B4X_GLOBAL u32* after) {
    u64 tile = group * plan->turns * threads + thread;
    for (u64 turn = 0; turn < plan->turns && tile < plan->tiles; ++turn, tile += threads) {
        walk_tile(plan, ferromagnet, (u32)tile, before, neighbours, after);
    }
}

B4X_NAMESPACE_END

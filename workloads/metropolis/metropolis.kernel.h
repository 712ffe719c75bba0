// Checkerboard Metropolis, one site at a time. A job takes whole words, whose sites share draws.
#include "workloads/metropolis/params.h"
#include "workloads/metropolis/philox.h"

/// The bit planes drawn so far for one word.
typedef struct {
    u32 planes[kThresholdBits];
    u32 drawn;
} Planes;

B4X_FUNCTION u32 spin_at(B4X_GLOBAL const u32* row, u32 site) {
    return row[site / 32] >> (site % 32) & 1;
}

/// Compares a site's number with the threshold from the top, up to the first bit that differs.
B4X_FUNCTION bool is_below(MetropolisParams params, Planes* known, u32 column, u32 row, u32 bit,
                           u32 threshold) {
    for (u32 plane = 0; plane < kThresholdBits; ++plane) {
        if (plane == known->drawn) {
            const PhiloxBlock block = philox(column, row, params.step, plane / 4, params.key);
            for (u32 word = 0; word < 4; ++word) {
                known->planes[known->drawn++] = block.words[word];
            }
        }
        const u32 limit = threshold >> (kThresholdBits - 1 - plane) & 1;
        if ((known->planes[plane] >> bit & 1) != limit) {
            return limit == 1;
        }
    }
    return false;
}

B4X_KERNEL run_job(Job job, MetropolisParams params, B4X_GLOBAL const u32* before,
                   B4X_GLOBAL const u32* neighbours, B4X_GLOBAL u32* after) {
    const u64 colour = params.step & 1;
    const u64 row_words = params.row_words;
    const Range all = {0, params.rows * row_words};
    const Range mine = turns_of(all, job, params.dealing);
    B4X_GLOBAL const u32* others = neighbours + (1 - colour) * all.end;
    for (u64 index = mine.first; index < mine.end; index += params.dealing.stride) {
        const u32 row = (u32)(index / row_words);
        const u32 column = (u32)(index % row_words);
        B4X_GLOBAL const u32* above = others + ((row == 0 ? params.rows : row) - 1) * row_words;
        B4X_GLOBAL const u32* level = others + row * row_words;
        B4X_GLOBAL const u32* below = others + (row + 1 == params.rows ? 0 : row + 1) * row_words;
        const u32 to_side = (row & 1) != colour ? 1 : params.row_sites - 1;
        Planes known;
        known.drawn = 0;
        u32 spins = before[colour * all.end + index];
        for (u32 bit = 0; bit < 32 && 32 * column + bit < params.row_sites; ++bit) {
            const u32 site = 32 * column + bit;
            const u32 side = site + to_side;
            const u32 down =
                spin_at(above, site) + spin_at(below, site) + spin_at(level, site) +
                spin_at(level, side < params.row_sites ? side : side - params.row_sites);
            const u32 threshold = params.thresholds[spins >> bit & 1][down];
            if (threshold == kAlwaysFlips ||
                is_below(params, &known, column, row, bit, threshold)) {
                spins ^= 1U << bit;
            }
        }
        after[colour * all.end + index] = spins;
    }
}

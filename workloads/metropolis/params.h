// One half-sweep of the Ising lattice: all sites of one checkerboard colour try to flip.
//
// A lattice is u32[2][rows][row_words]. Site (x, y) has colour (x + y) mod 2 and is bit x/2 of row
// y of that colour. A set bit is a spin down, and the bits past a row's end are clear.
//
// Draw d for a word is Philox4x32-10 of the counter (column, row, step, d). Its four outputs are
// four bit planes of the 32 sites' uniform numbers, the most significant first. A site flips if its
// 28-bit number is below its threshold, so a kernel may stop drawing once that is settled.
#pragma once

#include "core/portable/range.h"

B4X_NAMESPACE_BEGIN

enum {
    kThresholdBits = 28,
    kDrawsPerWord = kThresholdBits / 4,
    kAlwaysFlips = 1 << kThresholdBits
};

typedef struct {
    u32 rounds[10][2];  ///< the key, advanced for each round in turn
} PhiloxKey;

/// The kernel's buffers are three lattices, which may be one and the same: it reads this colour
/// from the first and the other colour from the second, and writes this colour to the third.
typedef struct {
    Dealing dealing;  ///< of the words; a kernel may share them out in any other way
    u32 rows;
    u32 row_sites;  ///< of one colour: half the side
    u32 row_words;
    u32 step;  ///< half-sweeps so far; its lowest bit is the colour
    PhiloxKey key;
    u32 thresholds[2][5];  ///< by the site's own bit and by how many neighbours are down
} MetropolisParams;

B4X_NAMESPACE_END

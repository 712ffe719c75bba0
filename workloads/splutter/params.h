// Splutter's kernels take these and two buffers: the histogram, a u32 per cell that starts at zero,
// and a u32 per job for the sum, modulo 2^32, of the numbers of the cells that it incremented.
//
// Job j of P draws from MWC with z = Z - j and w = W + j. With q = floor(r x slice / 2^32), a value
// r goes to cell r mod cells (tag `shared`), j x slice + q (`dense`) or q x P + j (`sparse`).
#pragma once

#include "core/portable/portable.h"

B4X_NAMESPACE_BEGIN

typedef struct {
    u64 updates;  ///< of each job
    u32 cells;
    u32 slice;  ///< the cells that each job has to itself: floor(cells / P)
    u32 seed_w;
    u32 seed_z;
} SplutterParams;

B4X_NAMESPACE_END

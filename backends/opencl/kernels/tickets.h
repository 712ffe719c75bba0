// Hands tiles to persistent groups in the order in which they ask, so that all finish together and
// their accesses stay close in DRAM.
#pragma once

#include "core/portable/portable.h"

/// Must be called once for each of the `tiles`.
B4X_FUNCTION u32 draw_ticket(volatile __global u32* counter) {
    return atomic_inc(counter);
}

/// The last ticket resets the counter for the next launch. This is apart from drawing, so that
/// nothing need wait for the draw until the tile's own loads are under way.
B4X_FUNCTION u64 tile_of_ticket(u32 ticket, volatile __global u32* counter, u64 tiles) {
    if (ticket == tiles - 1) {
        atomic_xchg(counter, 0);
    }
    return ticket + (u64)get_num_groups(0);
}

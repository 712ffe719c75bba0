// What the tuned kernels work out on the host for one half-sweep: the rule in the form that logic
// operations can apply, and the tiles. A tile is a band of rows, one word or one vector wide.
#pragma once

#include "workloads/metropolis/params.h"

B4X_NAMESPACE_BEGIN

/// All ones or all zeros, for each number of neighbours that are down.
typedef struct {
    u32 at[5];
} CountMasks;

typedef struct {
    MetropolisParams lattice;
    u64 turns;  ///< tiles for each worker
    u32 tiles;
    u32 band_rows;
    u32 band_tiles;  ///< side by side
    /// With a positive coupling and no field, only a spin that opposes no neighbour or one climbs
    /// in energy by flipping, and the first two masks serve up and down alike.
    u32 ferromagnet;
    /// Among given neighbours, at most one of the two spins climbs. These say which, and hold its
    /// threshold bit by bit, the most significant first.
    CountMasks up_climbs;
    CountMasks down_climbs;
    CountMasks planes[kThresholdBits];
} MultispinPlan;

B4X_NAMESPACE_END

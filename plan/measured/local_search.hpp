// Improves an assignment that is too large to search in full.
#pragma once

#include "plan/measured/assignment.hpp"

namespace bench4xpu {

/// Moves and swaps layers for as long as that relieves the busier of the two accelerators, for a
/// bounded number of rounds. It never leaves a working accelerator idle.
void rebalance(const LayerTimes& times_s, Assignment& assignment);

}  // namespace bench4xpu

// The kernels `fma.TYPE`, whose one buffer takes a u32 from each job, at its slot.
//
// A job advances kFmaChains independent values by x = factor x + addend, with a factor of -1. The
// addends alternate between `odd` and `even`, so that each pair of steps adds 1. The last step of a
// round takes `closing` instead, which leaves the round a gain of 1, or `wrapping` at the end of
// a period, which leads back to the start. So every value is a whole number within +-256, exact in
// each type, and the result counts the steps. The job writes the sum of its chains.
#pragma once

#include "core/portable/portable.h"

B4X_NAMESPACE_BEGIN

enum {
    kFmaChains = 12,  ///< enough to hide any unit's latency, few enough for 16 registers
    kFmaSteps = 64,   ///< in a round
    kFmaOdd = 3,      ///< `odd`, for a kernel that needs it at compile time; `even` is 1 more
    kFmaPeriod = 127  ///< rounds
};

/// The constants are parameters so that no compiler can fold the steps together.
typedef struct {
    u64 rounds;
    i32 factor;
    i32 odd;
    i32 even;
    i32 closing;
    i32 wrapping;
} FmaParams;

/// Where a chain of the job with this global number starts.
B4X_FUNCTION i32 fma_start(u64 job, i32 chain) {
    return (i32)(job % 64) + chain;
}

B4X_NAMESPACE_END

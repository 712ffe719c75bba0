// Pi's kernels take these and one buffer: a u64 per job, for its count of points inside.
#pragma once

#include "core/portable/portable.h"

B4X_NAMESPACE_BEGIN

typedef struct {
    u64 samples;  ///< of each job
    u32 seed_w;
    u32 seed_z;
} PiParams;

B4X_NAMESPACE_END

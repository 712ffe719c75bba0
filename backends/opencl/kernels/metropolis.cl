// Multi-spin Metropolis; workloads/metropolis/multispin/walk.h holds the tiling and the limit.
#include "workloads/metropolis/multispin/walk.h"

__kernel void run_job(Job job, const MultispinPlan plan, __global const u32* before,
                      __global const u32* neighbours, __global u32* after) {
    walk_tiles(&plan, FERROMAGNET, get_group_id(0), get_local_size(0), get_local_id(0), before,
               neighbours, after);
}

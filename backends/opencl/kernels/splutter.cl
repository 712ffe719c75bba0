// Splutter in local memory; workloads/splutter/tally.inc holds the layout and the limit.
#include "workloads/paired_mwc.h"
#include "workloads/splutter/tally_plan.h"

#define B4X_LOCAL __local

B4X_FUNCTION void increment_local(__local u32* counter) {
    atomic_inc(counter);
}

B4X_FUNCTION void group_barrier(void) {
    barrier(CLK_LOCAL_MEM_FENCE);
}

#include "workloads/splutter/tally.inc"

#if defined(FIXED_TABLE_BYTES)
__kernel void run_job(Job job, TallyPlan plan, __global u32* histogram, __global u32* cell_sums) {
    __local u32 table[FIXED_TABLE_BYTES / 4];
#else
__kernel void run_job(Job job, TallyPlan plan, __global u32* histogram, __global u32* cell_sums,
                      __local u32* table) {
#endif
    tally_group(job, plan, RULE, get_local_id(0), get_local_size(0), table, histogram, cell_sums);
}

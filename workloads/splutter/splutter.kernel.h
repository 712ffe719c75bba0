// Splutter: each job increments random cells of a histogram in device memory.
#include "workloads/marsaglia.h"
#include "workloads/splutter/params.h"

B4X_KERNEL run_job(Job job, SplutterParams params, B4X_GLOBAL u32* histogram,
                   B4X_GLOBAL u32* cell_sums) {
    const u32 j = (u32)job_index(job);
    u32 z = params.seed_z - j;
    u32 w = params.seed_w + j;
    u32 cell_sum = 0;
    for (u64 update = 0; update < params.updates; ++update) {
        const u32 value = next_mwc(&z, &w);
#if defined(B4X_TAG_SHARED)
        const u32 cell = value % params.cells;
        atomic_add_u32(histogram + cell, 1);
#else
        const u32 place = (u32)((u64)value * params.slice >> 32);
#if defined(B4X_TAG_DENSE)
        const u32 cell = j * params.slice + place;
#else
        const u32 cell = place * (u32)job_count(job) + j;
#endif
        ++histogram[cell];
#endif
        cell_sum += cell;
    }
    cell_sums[job_slot(job)] = cell_sum;
}

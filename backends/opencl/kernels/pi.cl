// Tuned pi: one work-item per job, bound by instruction issue. See workloads/pi/paired.h.
#include "workloads/pi/paired.h"

__kernel void run_job(Job job, PiParams params, __global u64* inside) {
    inside[job_slot(job)] = count_inside(PI_GENERATOR, PI_TYPE, params, (u32)job_index(job));
}

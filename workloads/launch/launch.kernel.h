// The least that proves a launch ran. The atomic does not wait for memory, as a load would.
#include "workloads/launch/params.h"

B4X_KERNEL run_job(Job job, LaunchParams params, B4X_GLOBAL u32* counters) {
    atomic_add_u32(counters + job_slot(job), params.increment);
}

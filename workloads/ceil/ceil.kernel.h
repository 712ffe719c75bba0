// Iterated ceil, one value at a time: each pass waits for the one before.
#include "workloads/ceil/params.h"

B4X_KERNEL run_job(Job job, CeilParams params, B4X_GLOBAL float* values) {
    const Range turns = turns_of(params.elements, job, params.dealing);
    for (u64 index = turns.first; index < turns.end; index += params.dealing.stride) {
        float value = values[index];
        for (u32 pass = 0; pass < params.passes; ++pass) {
            value = ceil(value + params.step);
        }
        values[index] = value;
    }
}

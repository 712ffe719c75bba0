// Independent chains of multiply-adds, in scalar arithmetic.
#include "core/portable/narrow_floats.h"
#include "workloads/fma/params.h"

#include "core/portable/element.inc"

B4X_FUNCTION Value multiply_add(Value a, Value b, Value c) {
#if defined(B4X_TAG_INT32) || defined(B4X_TAG_INT64)
    return a * b + c;
#else
    return fma(a, b, c);
#endif
}

B4X_KERNEL run_job(Job job, FmaParams params, B4X_GLOBAL u32* sums) {
    Value chains[kFmaChains];
    for (i32 chain = 0; chain < kFmaChains; ++chain) {
        chains[chain] = (Value)fma_start(job_index(job), chain);
    }
    const Value factor = (Value)params.factor;
    const Value odd = (Value)params.odd;
    const Value even = (Value)params.even;
    for (u64 round = 1; round <= params.rounds; ++round) {
        const Value last = (Value)(round % kFmaPeriod == 0 ? params.wrapping : params.closing);
        for (i32 step = 2; step <= kFmaSteps; step += 2) {
            for (i32 chain = 0; chain < kFmaChains; ++chain) {
                chains[chain] = multiply_add(multiply_add(chains[chain], factor, odd), factor,
                                             step == kFmaSteps ? last : even);
            }
        }
    }
    i32 sum = 0;
    for (i32 chain = 0; chain < kFmaChains; ++chain) {
        sum += (i32)chains[chain];
    }
    sums[job_slot(job)] = (u32)sum;
}

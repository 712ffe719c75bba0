// Tuned fma. On a GPU a round is unrolled whole, so that under 1% of the instructions are not
// multiply-adds. The arithmetic units limit it.
#include "backends/opencl/kernels/lanes.h"
#include "workloads/fma/params.h"

#if defined(B4X_TAG_FP16)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#pragma OPENCL FP_CONTRACT ON

typedef VECTOR(NUMBER) Lanes;

#define STEP(addend)                                                     \
    _Pragma("unroll") for (i32 chain = 0; chain < kFmaChains; ++chain) { \
        chains[chain] = chains[chain] * factor + (addend);               \
    }

__kernel void run_job(Job job, FmaParams params, __global u32* sums) {
    const u32 count = lanes_led();
    if (count == 0) {
        return;
    }
    NUMBER each[LANES];
    for (u32 lane = 0; lane < LANES; ++lane) {
        each[lane] = fma_start(job_index(job) + lane, 0);
    }
    Lanes chains[kFmaChains];
#pragma unroll
    for (i32 chain = 0; chain < kFmaChains; ++chain) {
        chains[chain] = LOAD_LANES(each) + (NUMBER)chain;
    }
    const NUMBER factor = params.factor;
    const NUMBER odd = params.odd;
    const NUMBER even = params.even;
    const NUMBER closing = params.closing;
    const NUMBER wrapping = params.wrapping;
    for (u64 done = 0; done < params.rounds; done += kFmaPeriod) {
        const u32 rounds = min(params.rounds - done, (u64)kFmaPeriod);
        for (u32 number = 1; number <= rounds; ++number) {
#if LANES == 1
#pragma unroll
#else
#pragma unroll 1
#endif
            for (i32 steps = 2; steps < kFmaSteps; steps += 2) {
                STEP(odd)
                STEP(even)
            }
            STEP(odd)
            STEP(number == kFmaPeriod ? wrapping : closing)
        }
    }
    Lanes total = 0;
#pragma unroll
    for (i32 chain = 0; chain < kFmaChains; ++chain) {
        total += chains[chain];
    }
    STORE_LANES(total, each);
    for (u32 lane = 0; lane < count; ++lane) {
        sums[job_slot(job) + lane] = (u32)each[lane];
    }
}

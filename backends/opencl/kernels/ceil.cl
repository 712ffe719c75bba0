// Tuned ceil. A job advances CHAINS values side by side, to cover the latency of an add and a
// rounding. The rounding unit limits it.
#include "backends/opencl/kernels/lanes.h"
#include "workloads/ceil/params.h"

/// Advances up to `chains` vectors, which lie `stride` apart and hold `count` values each.
B4X_FUNCTION __attribute__((always_inline)) void advance(CeilParams params, __global float* values,
                                                         u64 left, u64 stride, u32 count,
                                                         u32 chains) {
    VECTOR(float) held[CHAINS];
    float each[LANES];
#pragma unroll
    for (u32 chain = 0; chain < chains; ++chain) {
        for (u32 lane = 0; lane < LANES; ++lane) {
            each[lane] = values[min(chain * stride + min(lane, count - 1), left - 1)];
        }
        held[chain] = LOAD_LANES(each);
    }
#pragma unroll 8
    for (u32 pass = 0; pass < params.passes; ++pass) {
#pragma unroll
        for (u32 chain = 0; chain < chains; ++chain) {
            held[chain] = ceil(held[chain] + params.step);
        }
    }
#pragma unroll
    for (u32 chain = 0; chain < chains; ++chain) {
        STORE_LANES(held[chain], each);
        for (u32 lane = 0; lane < count && chain * stride + lane < left; ++lane) {
            values[chain * stride + lane] = each[lane];
        }
    }
}

__kernel void run_job(Job job, CeilParams params, __global float* values) {
    const u32 count = lanes_led();
    if (count == 0) {
        return;
    }
    const Range piece = piece_of(params.elements, get_group_id(0), get_num_groups(0));
    const u64 stride = get_local_size(0);
    u64 index = piece.first + get_local_id(0);
    for (; index + (CHAINS - 1) * stride < piece.end; index += CHAINS * stride) {
        advance(params, values + index, piece.end - index, stride, count, CHAINS);
    }
    for (; index < piece.end; index += stride) {
        advance(params, values + index, piece.end - index, stride, count, 1);
    }
}

// One job of pi in the fewest instructions, for the tuned kernels of devices that give each job a
// scalar lane. It is bound by instruction issue: 13 a sample for MWC in fp32 on Hopper.
#pragma once

#include "workloads/paired_mwc.h"
#include "workloads/pi/params.h"

B4X_NAMESPACE_BEGIN

// The functions take these as arguments, which are constants once they are inlined.
enum { kPiCong, kPiShr3, kPiMwc, kPiKiss };
enum { kPiInt32, kPiInt64, kPiFp32, kPiFp64 };

typedef struct {
    u32 c, s;
    PairedMwc z, w;
} PairedStream;

B4X_FUNCTION PairedStream start_paired_stream(int generator, PiParams params, u32 job) {
    u32 z = generator == kPiKiss ? params.seed_z - job : params.seed_z + job;
    u32 w = generator == kPiKiss ? params.seed_w - job : params.seed_w + job;
    next_mwc(&z, &w);
    const PairedStream stream = {params.seed_z + job, params.seed_w + job,
                                 start_paired_mwc(z, kMwcZ), start_paired_mwc(w, kMwcW)};
    return stream;
}

/// `z` and `w` are the sample's digits from MWC, and `second` says which of its draws this is.
B4X_FUNCTION u32 paired_draw(int generator, int type, PairedStream* stream, u32 z, u32 w,
                             bool second) {
    if (generator == kPiCong || generator == kPiShr3) {
        return generator == kPiCong ? next_cong(&stream->c) : next_shr3(&stream->s);
    }
    if (generator == kPiKiss) {
        return (joined_halves(z, w, second) ^ next_cong(&stream->c)) + next_shr3(&stream->s);
    }
    if (type == kPiInt32) {
        return second ? z : z << 16;  // int32 drops the half that `w` gives
    }
    return joined_halves(z, w, second);
}

/// Scaling by 2^-32 is exact, so it moves from the coordinates into the bound.
B4X_FUNCTION float squared_radius(u32 first, u32 second) {
    const float x = (float)first;
    const float y = (float)second;
#if defined(__CUDACC__)
    return __fmul_rn(x, x) + __fmul_rn(y, y);  // never fused
#else
    return x * x + y * y;
#endif
}

/// Integer sums are below twice the bound and cannot equal it, so their top bit is the answer.
B4X_FUNCTION u32 is_outside(int type, u32 first, u32 second) {
    if (type == kPiInt32) {
        return ((first >> 17) * (first >> 17) + (second >> 17) * (second >> 17)) >> 30;
    }
    if (type == kPiInt64) {
        return (u32)(((u64)(first >> 1) * (first >> 1) + (u64)(second >> 1) * (second >> 1)) >> 62);
    }
#if defined(__CUDACC__)
    if (type == kPiFp64) {
        // The conversion unit is the slowest of all, so one coordinate goes round it.
        const double x = (double)first;
        const double y = __hiloint2double(0x43300000, (int)second) - 0x1p52;
        return __dmul_rn(x, x) + __dmul_rn(y, y) > 0x1p64 ? 1 : 0;
    }
#elif !defined(__OPENCL_VERSION__) || defined(cl_khr_fp64)
    if (type == kPiFp64) {
        return (double)first * (double)first + (double)second * (double)second > 0x1p64 ? 1 : 0;
    }
#endif
    return squared_radius(first, second) > 0x1p64F ? 1 : 0;
}

/// At most 2^24 samples, so that a float can count them.
B4X_FUNCTION u32 count_outside(int generator, int type, PairedStream* stream, u32 samples) {
    u32 outside = 0;
    float outside_fp32 = 0;
#if defined(B4X_PTX)
#pragma unroll 16
#endif
    for (u32 sample = 0; sample < samples; ++sample) {
        const u32 z = next_paired_mwc(&stream->z, kMwcZ);
        const u32 w = next_paired_mwc(&stream->w, kMwcW);
        const u32 first = paired_draw(generator, type, stream, z, w, false);
        const u32 second = paired_draw(generator, type, stream, z, w, true);
#if defined(B4X_PTX)
        if (type == kPiFp32) {
            // The integer pipe is the busy one. Any excess is far above 1, and saturates to it.
            float excess;
            asm("sub.sat.f32 %0, %1, 0f5F800000;"
                : "=f"(excess)
                : "f"(squared_radius(first, second)));
            outside_fp32 += excess;
            continue;
        }
#endif
        outside += is_outside(type, first, second);
    }
    return outside + (u32)outside_fp32;
}

B4X_FUNCTION u64 count_inside(int generator, int type, PiParams params, u32 job) {
    const u32 longest_run = 1U << 24;
    PairedStream stream = start_paired_stream(generator, params, job);
    u64 inside = params.samples;
    for (u64 left = params.samples; left > 0;) {
        const u32 run = left < longest_run ? (u32)left : longest_run;
        inside -= count_outside(generator, type, &stream, run);
        left -= run;
    }
    return inside;
}

B4X_NAMESPACE_END

// Monte Carlo pi: each job throws points at the unit square and counts those in the quarter disc.
#include "workloads/marsaglia.h"
#include "workloads/pi/params.h"

typedef struct {
    u32 c, s, z, w;
} Stream;

B4X_FUNCTION u32 draw(Stream* stream) {
#if defined(B4X_TAG_CONG)
    return next_cong(&stream->c);
#elif defined(B4X_TAG_SHR3)
    return next_shr3(&stream->s);
#elif defined(B4X_TAG_MWC)
    return next_mwc(&stream->z, &stream->w);
#else
    return (next_mwc(&stream->z, &stream->w) ^ next_cong(&stream->c)) + next_shr3(&stream->s);
#endif
}

B4X_FUNCTION bool is_inside(u32 first, u32 second) {
#if defined(B4X_TAG_INT32)
    const u32 x = first >> 17;
    const u32 y = second >> 17;
    return x * x + y * y <= 1U << 30;
#elif defined(B4X_TAG_INT64)
    const u64 x = first >> 1;
    const u64 y = second >> 1;
    return x * x + y * y <= (u64)1 << 62;
#elif defined(B4X_TAG_FP32)
    const float x = (float)first * 0x1p-32F;
    const float y = (float)second * 0x1p-32F;
    return x * x + y * y <= 1.0F;
#else
    const double x = (double)first * 0x1p-32;
    const double y = (double)second * 0x1p-32;
    return x * x + y * y <= 1.0;
#endif
}

B4X_KERNEL run_job(Job job, PiParams params, B4X_GLOBAL u64* inside) {
    const u32 j = (u32)job_index(job);
#if defined(B4X_TAG_KISS)
    Stream stream = {params.seed_z + j, params.seed_w + j, params.seed_z - j, params.seed_w - j};
#else
    Stream stream = {params.seed_z + j, params.seed_w + j, params.seed_z + j, params.seed_w + j};
#endif
    u64 count = 0;
    for (u64 sample = 0; sample < params.samples; ++sample) {
        const u32 first = draw(&stream);
        const u32 second = draw(&stream);
        count += is_inside(first, second) ? 1 : 0;
    }
    inside[job_slot(job)] = count;
}

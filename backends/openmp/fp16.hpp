// Converting between fp16 bit patterns and a vector of floats, in hardware where the set has it.
#pragma once

#if defined(__F16C__)
#include <immintrin.h>
#endif

#include "backends/openmp/vector.hpp"
#include "core/portable/narrow_floats.h"

namespace bench4xpu::openmp {

/// As many 16-bit patterns as a vector has floats.
using HalfPatterns = Vector<u16, kLanes<float>>;

// The masked forms keep GCC 12 from warning about its own headers.

inline Vector<float> widen_fp16(HalfPatterns patterns) {
#if defined(__AVX512F__)
    return _mm512_maskz_cvtph_ps(0xFFFF, (__m256i)patterns);
#elif defined(__F16C__)
    return _mm256_cvtph_ps((__m128i)patterns);
#else
    return Vector<float>{fp16_to_float(patterns[0]), fp16_to_float(patterns[1]),
                         fp16_to_float(patterns[2]), fp16_to_float(patterns[3])};
#endif
}

inline HalfPatterns narrow_to_fp16(Vector<float> values) {
#if defined(__AVX512F__)
    return (HalfPatterns)_mm512_maskz_cvtps_ph(0xFFFF, values, _MM_FROUND_TO_NEAREST_INT);
#elif defined(__F16C__)
    return (HalfPatterns)_mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT);
#else
    return HalfPatterns{float_to_fp16(values[0]), float_to_fp16(values[1]),
                        float_to_fp16(values[2]), float_to_fp16(values[3])};
#endif
}

}  // namespace bench4xpu::openmp

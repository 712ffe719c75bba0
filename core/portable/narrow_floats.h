// fp16 and bf16, held as 16-bit patterns, to and from float. Narrowing rounds to nearest even.
#pragma once

#include "core/portable/portable.h"

B4X_NAMESPACE_BEGIN

#if defined(__OPENCL_VERSION__)
#define float_from_bits as_float
#define bits_from_float as_uint
#elif defined(__CUDACC__)
#define float_from_bits __uint_as_float
#define bits_from_float __float_as_uint
#else
inline float float_from_bits(u32 bits) {
    return __builtin_bit_cast(float, bits);
}
inline u32 bits_from_float(float value) {
    return __builtin_bit_cast(u32, value);
}
#endif

B4X_FUNCTION float bf16_to_float(u16 bits) {
    return float_from_bits((u32)bits << 16);
}

B4X_FUNCTION u16 float_to_bf16(float value) {
    const u32 bits = bits_from_float(value);
    const u32 rounded = (bits + 0x7FFFU + ((bits >> 16) & 1U)) >> 16;
    return (u16)((bits & 0x7FFFFFFFU) > 0x7F800000U ? 0x7FFFU : rounded);
}

B4X_FUNCTION float fp16_to_float(u16 bits) {
#if defined(__OPENCL_VERSION__)
    return vload_half(0, (const half*)&bits);
#elif defined(__CUDACC__)
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#else
    // Multiplying by 2^112 moves the exponent's bias and normalises subnormals in one step.
    const u32 magnitude = (u32)(bits & 0x7FFFU) << 13;
    const u32 finite = bits_from_float(float_from_bits(magnitude) * 0x1p112F);
    const u32 special = (bits & 0x7C00U) == 0x7C00U ? 0x7F800000U : 0U;
    return float_from_bits(finite | special | (u32)(bits & 0x8000U) << 16);
#endif
}

B4X_FUNCTION u16 float_to_fp16(float value) {
    u16 bits = 0;
#if defined(__OPENCL_VERSION__)
    vstore_half_rte(value, 0, (half*)&bits);
#elif defined(__CUDACC__)
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
#else
    const u32 magnitude = bits_from_float(value) & 0x7FFFFFFFU;
    if (magnitude >= 0x47800000U) {
        bits = magnitude > 0x7F800000U ? 0x7E00U : 0x7C00U;
    } else if (magnitude < 0x38800000U) {
        // Adding 0.5 leaves the subnormal's bits, already rounded, at the bottom of the sum.
        bits = (u16)bits_from_float(float_from_bits(magnitude) + 0.5F);
    } else {
        bits = (u16)((magnitude - 0x38000000U + 0xFFFU + ((magnitude >> 13) & 1U)) >> 13);
    }
    bits |= (u16)((bits_from_float(value) >> 16) & 0x8000U);
#endif
    return bits;
}

B4X_NAMESPACE_END

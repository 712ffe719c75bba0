// MWC, two draws in one step, for tuned kernels.
//
// A step divides the state by 2^16 modulo p = a 2^16 - 1, so two steps are one Montgomery reduction
// by 2^32. Its quotient, q = z (1 + a 2^16) mod 2^32, holds the low halves of this state and the
// next, which are all that the draws use, and the state after them is floor(q p / 2^32) + 1. A
// state of zero stays zero.
#pragma once

#include "workloads/marsaglia.h"

B4X_NAMESPACE_BEGIN

typedef struct {
    u32 quotient;
    u32 increment;
} PairedMwc;

B4X_FUNCTION u32 high_product(u32 a, u32 b) {
#if defined(__OPENCL_VERSION__)
    return mul_hi(a, b);
#elif defined(__CUDACC__)
    return __umulhi(a, b);
#else
    return (u32)((u64)a * b >> 32);
#endif
}

B4X_FUNCTION PairedMwc start_paired_mwc(u32 state, u32 a) {
    const u32 inverse = 1U + (a << 16);
    const PairedMwc mwc = {state * inverse, state == 0 ? 0U : inverse};
    return mwc;
}

/// The first draw's 16 bits in the low half, and the second's in the high half.
B4X_FUNCTION u32 next_paired_mwc(PairedMwc* mwc, u32 a) {
    const u32 digits = mwc->quotient;
    mwc->quotient = high_product(digits, (a << 16) - 1U) * (1U + (a << 16)) + mwc->increment;
    return digits;
}

/// The low or the high halves of `z` and `w`, side by side.
B4X_FUNCTION u32 joined_halves(u32 z, u32 w, bool high) {
#if defined(B4X_PTX)
    u32 joined;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(joined) : "r"(w), "r"(z), "r"(high ? 0x7632 : 0x5410));
    return joined;
#else
    return high ? (z & 0xFFFF0000U) | w >> 16 : z << 16 | (w & 0xFFFFU);
#endif
}

B4X_NAMESPACE_END

// George Marsaglia's generators as Bench4GPU had them. Each updates its state, then gives a value.
#pragma once

#include "core/portable/portable.h"

B4X_NAMESPACE_BEGIN

enum { kCongFactor = 69069, kCongIncrement = 1234567, kMwcZ = 36969, kMwcW = 18000 };

B4X_FUNCTION u32 next_cong(u32* c) {
    *c = kCongFactor * *c + kCongIncrement;
    return *c;
}

/// With the shifts in this order the period is short, and depends on the seed.
B4X_FUNCTION u32 next_shr3(u32* s) {
    *s ^= *s << 17;
    *s ^= *s >> 13;
    *s ^= *s << 5;
    return *s;
}

/// The carry of `w` stays out of the value, unlike in the commonly published form.
B4X_FUNCTION u32 next_mwc(u32* z, u32* w) {
    *z = kMwcZ * (*z & 0xFFFFU) + (*z >> 16);
    *w = kMwcW * (*w & 0xFFFFU) + (*w >> 16);
    return (*z << 16) + (*w & 0xFFFFU);
}

B4X_NAMESPACE_END

// Philox on single words.
#pragma once

#include "workloads/metropolis/params.h"

B4X_NAMESPACE_BEGIN

typedef u32 SpinWord;

typedef struct {
    SpinWord high;
    SpinWord low;
} WideProduct;

B4X_FUNCTION WideProduct multiply_wide(SpinWord word, u32 factor) {
    const u64 product = (u64)word * factor;
    const WideProduct halves = {(u32)(product >> 32), (u32)product};
    return halves;
}

#include "workloads/metropolis/philox.inc"

B4X_NAMESPACE_END

// On a CPU, the first of every LANES work-items does the jobs of them all, as one vector: its
// driver would otherwise run loops such as these one work-item at a time. On a GPU, LANES is 1.
#pragma once

#include "core/portable/portable.h"

#define B4X_JOIN_(a, b) a##b
#define B4X_JOIN(a, b) B4X_JOIN_(a, b)

#if LANES == 1
#define VECTOR(type) type
#define LOAD_LANES(from) (*(from))
#define STORE_LANES(lanes, to) (*(to) = (lanes))
#else
#define VECTOR(type) B4X_JOIN(type, LANES)
#define LOAD_LANES(from) B4X_JOIN(vload, LANES)(0, from)
#define STORE_LANES(lanes, to) B4X_JOIN(vstore, LANES)(lanes, 0, to)
#endif

/// How many jobs this work-item does, from its own on: none, or up to LANES.
B4X_FUNCTION u32 lanes_led(void) {
    const u32 thread = get_local_id(0);
    return thread % LANES == 0 ? min((u32)LANES, (u32)get_local_size(0) - thread) : 0;
}

// Moving whole vectors between registers and arrays that are far larger than the caches.
#pragma once

#include <cstdint>
#include <cstring>

#include "backends/openmp/vector.hpp"

namespace bench4xpu::openmp {

/// From any address.
template <class Lanes>
Lanes load_lanes(const void* from) {
    Lanes lanes;
    std::memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

/// To an aligned address. A `Streaming` store goes past the caches, which saves reading the line
/// first; other cores see it only after finish_streaming(). Arm cores do this of their own accord.
template <bool Streaming, class Lanes>
void store_lanes(void* to, Lanes lanes) {
#if defined(__x86_64__)
    if constexpr (Streaming) {
#if defined(__AVX2__)
        asm("vmovntps %1, %0" : "=m"(*static_cast<Lanes*>(to)) : "v"(lanes));
#else
        asm("movntps %1, %0" : "=m"(*static_cast<Lanes*>(to)) : "x"(lanes));
#endif
        return;
    }
#endif
    std::memcpy(to, &lanes, sizeof lanes);
}

inline void finish_streaming() {
#if defined(__x86_64__)
    asm volatile("sfence" : : : "memory");
#endif
}

/// Into the second-level cache. The address may lie past the array, since a prefetch never faults.
inline void prefetch_ahead(const void* from, std::size_t distance_bytes) {
    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(from) + distance_bytes;
    __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
}

}  // namespace bench4xpu::openmp

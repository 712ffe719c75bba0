// The innermost product: kTileRows rows of A times up to kTileVectors vectors of B's columns, with
// every sum in a register. With AVX-512 a step is 24 fused multiply-adds for 11 loads, so the
// multiply-add units are the limit as long as nothing misses the second-level cache.
#pragma once

#include <algorithm>
#include <cstddef>

#include "backends/openmp/kernels/gemm/formats.hpp"

namespace bench4xpu::openmp::gemm {

#if defined(__AVX512F__) || defined(__aarch64__)
inline constexpr std::size_t kTileRows = 8;  // 32 registers
#else
inline constexpr std::size_t kTileRows = 4;
#endif
inline constexpr std::size_t kTileVectors = 3;

inline constexpr std::size_t kLineBytes = 64;
inline constexpr std::size_t kDepthStep = 16;  ///< packed slices of k are padded to this
inline constexpr std::size_t kMostDepth = 1024;

/// From one row of a packed strip of A to the next. The extra line spreads them over cache sets.
template <class Value>
inline constexpr std::size_t kStripStride = kMostDepth + kLineBytes / sizeof(Value);

/// Memory that a later tile needs: `bytes` from each of kTileRows rows. It may overhang a matrix,
/// since a prefetch never faults, and so is an integer and not a pointer.
struct Upcoming {
    std::uintptr_t address = 0;
    std::size_t stride_bytes = 0;
    std::size_t bytes = 0;

    void prefetch_row(std::size_t row) const {
        for (std::size_t offset = 0; offset < bytes; offset += kLineBytes) {
            __builtin_prefetch(reinterpret_cast<const void*>(address + row * stride_bytes + offset),
                               0, 2);
        }
    }
};

template <class Value>
struct TileWork {
    const Value* strip = nullptr;  ///< [kTileRows, kStripStride]
    const Value* panel = nullptr;  ///< [depth, vectors]
    std::size_t depth = 0;         ///< a multiple of kDepthStep
    Value* sums = nullptr;
    std::size_t sums_stride = 0;
    bool adds = false;  ///< to what `sums` holds, in place of overwriting it
    Upcoming next_a;
    Upcoming next_c;
};

template <class Lanes, class Value>
Lanes multiply_add(Value factor, Lanes lanes, Lanes sums) {
    [[maybe_unused]] const Lanes factors = factor - Lanes{};
    [[maybe_unused]] constexpr bool kSingle = sizeof(Value) == sizeof(float);
#if defined(__AVX512F__)
    if constexpr (kSingle) {
        return _mm512_fmadd_ps(factors, lanes, sums);
    } else {
        return _mm512_fmadd_pd(factors, lanes, sums);
    }
#elif defined(__AVX2__)
    if constexpr (kSingle) {
        return _mm256_fmadd_ps(factors, lanes, sums);
    } else {
        return _mm256_fmadd_pd(factors, lanes, sums);
    }
#elif defined(__aarch64__)
    if constexpr (kSingle) {
        return vfmaq_f32(sums, factors, lanes);
    } else {
        return vfmaq_f64(sums, factors, lanes);
    }
#else
    return factor * lanes + sums;
#endif
}

/// The depth is run in kTileRows phases, each of which prefetches one row: all of them at once
/// would fill the miss buffers that the panel streams through.
template <std::size_t Vectors, class Value>
[[gnu::noinline]] void multiply_tile(const TileWork<Value>& work) {
    Vector<Value> sums[kTileRows][Vectors] = {};
    const Value* strip = work.strip;
    const Value* panel = work.panel;
    for (std::size_t phase = 0; phase < kTileRows; ++phase) {
        work.next_a.prefetch_row(phase);
        work.next_c.prefetch_row(phase);
        const Value* const end = strip + work.depth / kTileRows;
        do {
#pragma GCC unroll 2
            for (std::size_t step = 0; step < 2;
                 ++step, ++strip, panel += Vectors * kLanes<Value>) {
#pragma GCC unroll 8
                for (std::size_t row = 0; row < kTileRows; ++row) {
#pragma GCC unroll 3
                    for (std::size_t vector = 0; vector < Vectors; ++vector) {
                        sums[row][vector] = multiply_add(strip[row * kStripStride<Value>],
                                                         load_lanes(panel + vector * kLanes<Value>),
                                                         sums[row][vector]);
                    }
                }
            }
        } while (strip != end);
    }
    Value* to = work.sums;
    const std::size_t stride = work.sums_stride;
    const bool adds = work.adds;
#pragma GCC unroll 8
    for (std::size_t row = 0; row < kTileRows; ++row, to += stride) {
#pragma GCC unroll 3
        for (std::size_t vector = 0; vector < Vectors; ++vector) {
            Value* const lanes = to + vector * kLanes<Value>;
            store_lanes(lanes, adds ? sums[row][vector] + load_lanes(lanes) : sums[row][vector]);
        }
    }
}

template <class Value>
void multiply_tile(std::size_t vectors, const TileWork<Value>& work) {
    static_assert(kTileVectors == 3);
    if (vectors == 3) {
        multiply_tile<3>(work);
    } else if (vectors == 2) {
        multiply_tile<2>(work);
    } else {
        multiply_tile<1>(work);
    }
}

}  // namespace bench4xpu::openmp::gemm

// Multiplies a tile on the vector unit, with every sum in a register. With AVX-512 a step is 24
// fused multiply-adds for 11 loads, so the multiply-add units are the limit as long as nothing
// misses the second-level cache.
#pragma once

#include <type_traits>

#include "backends/openmp/kernels/gemm/lanes.hpp"
#include "backends/openmp/kernels/gemm/tile.hpp"

namespace bench4xpu::openmp::gemm {

/// It multiplies `Real`s, or two bf16 or four int8 in a 32-bit `Operand`.
template <class Real, class Operand = Real>
class VectorUnit {
    // The largest tiles that compilers keep wholly in the 32 or 16 registers.
#if defined(__AVX512F__) || defined(__aarch64__)
    static constexpr std::size_t kRows = 8;
    static constexpr std::size_t kVectors = 3;
#else
    static constexpr std::size_t kRows = kVectorBytes == 32 ? 6 : 4;
    static constexpr std::size_t kVectors = 2;
#endif
    static constexpr std::size_t kPhases = kDepthStep / 2;
    static_assert(kRows <= kPhases, "each phase prefetches one row");

public:
    using Value = Operand;
    using Product = Real;
    static constexpr const char* kName = "vector";
    static constexpr std::uint32_t kBias = std::is_integral_v<Real> ? 0x80808080U : 0;
    static constexpr TileShape kShape{.rows = kRows,
                                      .vectors = kVectors,
                                      .lanes = kLanes<Real>,
                                      .depth = 2048 / sizeof(Real),
                                      .cache_share = 0.5};

    template <std::size_t Vectors>
    [[gnu::noinline]] static void multiply(const TileWork<Value, Real>& work) {
        Vector<Real> sums[kRows][Vectors] = {};
        const Value* strip = work.strip;
        const Value* panel = work.panel;
        if constexpr (kBias != 0) {
#pragma GCC unroll 24
            for (std::size_t i = 0; i < kRows * Vectors; ++i) {
                sums[i / Vectors][i % Vectors] +=
                    static_cast<Real>(strip[i / Vectors * kShape.strip_stride() + kShape.depth]);
            }
        }
        for (std::size_t phase = 0; phase < kPhases; ++phase) {
            if (phase < kRows) {
                work.next_a.prefetch_row(phase);
                work.next_c.prefetch_row(phase);
            }
            const Value* const end = strip + work.depth / kPhases;
            do {
                step(strip, panel, sums);
                step(strip + 1, panel + Vectors * kShape.lanes, sums);
                strip += 2;
                panel += 2 * Vectors * kShape.lanes;
            } while (strip != end);
        }
        Real* to = work.sums;
        const std::size_t stride = work.sums_stride;
        const bool adds = work.adds;
#pragma GCC unroll 8
        for (std::size_t row = 0; row < kRows; ++row, to += stride) {
#pragma GCC unroll 3
            for (std::size_t vector = 0; vector < Vectors; ++vector) {
                Real* const at = to + vector * kShape.lanes;
                store_lanes(at, adds ? sums[row][vector] + load_lanes(at) : sums[row][vector]);
            }
        }
    }

private:
    template <std::size_t Vectors>
    [[gnu::always_inline]] static void step(const Value* strip, const Value* panel,
                                            Vector<Real> (&sums)[kRows][Vectors]) {
#pragma GCC unroll 8
        for (std::size_t row = 0; row < kRows; ++row) {
#pragma GCC unroll 3
            for (std::size_t vector = 0; vector < Vectors; ++vector) {
                sums[row][vector] =
                    multiply_add(strip[row * kShape.strip_stride()] - Vector<Value>{},
                                 load_lanes(panel + vector * kShape.lanes), sums[row][vector]);
            }
        }
    }
};

}  // namespace bench4xpu::openmp::gemm

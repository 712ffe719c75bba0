// A block of a row, as memory holds it and as two vectors of floats. Arithmetic is lane by lane, so
// each format is free to order the lanes in whichever way converts fastest.
#pragma once

#if defined(__F16C__)
#include <immintrin.h>
#endif

#include <array>
#include <bit>

#include "backends/openmp/stream.hpp"
#include "core/portable/narrow_floats.h"

namespace bench4xpu::openmp::deepnorm {

using Floats = Vector<float>;
using Block = std::array<Floats, 2>;
inline constexpr std::size_t kBlockSize = 2 * kLanes<float>;

struct Fp32Blocks {
    using Element = float;

    static float widen(float element) { return element; }
    static float narrow(float value) { return value; }

    static Block load(const float* from) {
        return {load_lanes<Floats>(from), load_lanes<Floats>(from + kLanes<float>)};
    }

    template <bool Streaming>
    static void store(float* to, const Block& block) {
        store_lanes<Streaming>(to, block[0]);
        store_lanes<Streaming>(to + kLanes<float>, block[1]);
    }
};

/// The even elements and the odd ones, which takes no shuffle.
struct Bf16Blocks {
    using Element = u16;

    static float widen(u16 element) { return bf16_to_float(element); }
    static u16 narrow(float value) { return float_to_bf16(value); }

    static Block load(const u16* from) {
        const auto pairs = load_lanes<Vector<u32>>(from);
        return {std::bit_cast<Floats>(pairs << 16U), std::bit_cast<Floats>(pairs & 0xFFFF0000U)};
    }

    template <bool Streaming>
    static void store(u16* to, const Block& block) {
        // Ties go away from zero, which is as near as to even and takes a quarter of the
        // operations.
        const auto to_nearest = [](Floats values) {
            return std::bit_cast<Vector<u32>>(values) + 0x8000U;
        };
        store_lanes<Streaming>(to,
                               to_nearest(block[0]) >> 16U | (to_nearest(block[1]) & 0xFFFF0000U));
    }
};

struct Fp16Blocks {
    using Element = u16;

#if defined(__F16C__)
    static float widen(u16 element) {
        return _cvtsh_ss(element);
    }
    static u16 narrow(float value) {
        return _cvtss_sh(value, _MM_FROUND_TO_NEAREST_INT);
    }
#else
    static float widen(u16 element) {
        return fp16_to_float(element);
    }
    static u16 narrow(float value) {
        return float_to_fp16(value);
    }
#endif

    static Block load(const u16* from) {
        return {load_half(from), load_half(from + kLanes<float>)};
    }

    template <bool Streaming>
    static void store(u16* to, const Block& block) {
#if defined(__AVX512F__)
        // The masked forms keep GCC 12 from warning about its own headers.
        const __m512i low = _mm512_castsi256_si512(_mm512_maskz_cvtps_ph(0xFFFF, block[0], 0));
        store_lanes<Streaming>(
            to, _mm512_maskz_inserti64x4(0xFF, low, _mm512_maskz_cvtps_ph(0xFFFF, block[1], 0), 1));
#elif defined(__F16C__)
        store_lanes<Streaming>(
            to, _mm256_set_m128i(_mm256_cvtps_ph(block[1], 0), _mm256_cvtps_ph(block[0], 0)));
#else
        for (std::size_t index = 0; index < kBlockSize; ++index) {
            to[index] = narrow(block[index / kLanes<float>][index % kLanes<float>]);
        }
#endif
    }

private:
    static Floats load_half(const u16* from) {
#if defined(__AVX512F__)
        return _mm512_maskz_cvtph_ps(0xFFFF, load_lanes<Vector<long long, 4>>(from));
#elif defined(__F16C__)
        return _mm256_cvtph_ps(load_lanes<Vector<long long, 2>>(from));
#else
        Floats values{};
        for (std::size_t lane = 0; lane < kLanes<float>; ++lane) {
            values[lane] = widen(from[lane]);
        }
        return values;
#endif
    }
};

/// Adds the halves of a vector until one lane is left.
template <std::size_t Lanes = kLanes<float>>
float lane_sum(Vector<float, Lanes> values) {
    if constexpr (Lanes == 4) {
        return (values[0] + values[2]) + (values[1] + values[3]);
    } else {
        using Half = Vector<float, Lanes / 2>;
        const auto* bytes = reinterpret_cast<const std::byte*>(&values);
        return lane_sum<Lanes / 2>(load_lanes<Half>(bytes) +
                                   load_lanes<Half>(bytes + sizeof(Half)));
    }
}

}  // namespace bench4xpu::openmp::deepnorm

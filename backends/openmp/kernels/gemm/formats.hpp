// How each type passes through the tuned product. Memory holds `Stored` elements, which are packed
// and multiplied as `Value`s; slices of k add up as `Sum`s, and C holds `Result`s.
#pragma once

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#include <cstring>

#include "backends/openmp/vector.hpp"
#include "core/portable/narrow_floats.h"

namespace bench4xpu::openmp::gemm {

template <class Element, std::size_t Lanes = kLanes<Element>>
Vector<Element, Lanes> load_lanes(const Element* from) {
    Vector<Element, Lanes> lanes;
    std::memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

template <class Element, class Lanes>
void store_lanes(Element* to, Lanes lanes) {
    std::memcpy(to, &lanes, sizeof lanes);
}

template <class Real>
struct Native {
    using Stored = Real;
    using Value = Real;
    using Sum = Real;
    using Result = Real;

    static Vector<Value> load(const Stored* from) { return load_lanes(from); }
    static void store(Result* to, Vector<Sum> sums) { store_lanes(to, sums); }
};

/// A slice's sum is exact in fp32, since kMostDepth products of int8 stay within 2^24.
struct Int8 {
    using Stored = i8;
    using Value = float;
    using Sum = i32;
    using Result = i32;

    static Vector<float> load(const i8* from) {
        const auto halves = __builtin_convertvector(load_lanes<i8, kLanes<float>>(from),
                                                    Vector<std::int16_t, kLanes<float>>);
        return __builtin_convertvector(__builtin_convertvector(halves, Vector<i32>), Vector<float>);
    }
    static void store(i32* to, Vector<i32> sums) { store_lanes(to, sums); }
};

struct Narrow {
    using Stored = u16;
    using Value = float;
    using Sum = float;
    using Result = u16;
    using Patterns = Vector<u16, kLanes<float>>;

    static Patterns load_patterns(const u16* from) { return load_lanes<u16, kLanes<float>>(from); }
};

struct Bf16 : Narrow {
    static Vector<float> load(const u16* from) {
        return (Vector<float>)(__builtin_convertvector(load_patterns(from), Vector<u32>) << 16U);
    }

    static void store(u16* to, Vector<float> sums) {
        for (std::size_t lane = 0; lane < kLanes<float>; ++lane) {
            to[lane] = float_to_bf16(sums[lane]);
        }
    }
};

struct Fp16 : Narrow {
    static Vector<float> load(const u16* from) {
#if defined(__AVX512F__)
        return _mm512_maskz_cvtph_ps(0xFFFF, (__m256i)load_patterns(from));
#elif defined(__AVX2__)
        return _mm256_cvtph_ps((__m128i)load_patterns(from));
#else
        return Vector<float>{fp16_to_float(from[0]), fp16_to_float(from[1]), fp16_to_float(from[2]),
                             fp16_to_float(from[3])};
#endif
    }

    static void store(u16* to, Vector<float> sums) {
#if defined(__AVX512F__)
        store_lanes(to, _mm512_maskz_cvtps_ph(0xFFFF, sums, _MM_FROUND_TO_NEAREST_INT));
#elif defined(__AVX2__)
        store_lanes(to, _mm256_cvtps_ph(sums, _MM_FROUND_TO_NEAREST_INT));
#else
        for (std::size_t lane = 0; lane < kLanes<float>; ++lane) {
            to[lane] = float_to_fp16(sums[lane]);
        }
#endif
    }
};

}  // namespace bench4xpu::openmp::gemm

// Unaligned loads and stores of vectors, their widening, and their fused multiply-add.
#pragma once

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#include <cstdint>
#include <cstring>

#include "backends/openmp/vector.hpp"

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

/// GCC 12 makes five instructions of the portable form, by converting each half on its own.
inline Vector<std::uint32_t> zero_extended(Vector<std::uint16_t, kLanes<std::uint32_t>> lanes) {
#if defined(__AVX512F__)
    return (Vector<std::uint32_t>)_mm512_maskz_cvtepu16_epi32(0xFFFF, (__m256i)lanes);
#elif defined(__AVX2__)
    return (Vector<std::uint32_t>)_mm256_cvtepu16_epi32((__m128i)lanes);
#else
    return __builtin_convertvector(lanes, Vector<std::uint32_t>);
#endif
}

#if defined(__AVX512F__)
/// For lanes that hold two bf16 numbers each, on a processor with AVX512-BF16.
inline Vector<float> multiply_add(Vector<std::uint32_t> factors, Vector<std::uint32_t> lanes,
                                  Vector<float> sums) {
    asm("vdpbf16ps %2, %1, %0" : "+v"(sums) : "v"(factors), "v"(lanes));
    return sums;
}

/// For lanes of four bytes, signed in `factors` and unsigned in `lanes`, with AVX512-VNNI.
inline Vector<std::int32_t> multiply_add(Vector<std::uint32_t> factors, Vector<std::uint32_t> lanes,
                                         Vector<std::int32_t> sums) {
    asm("vpdpbusd %1, %2, %0" : "+v"(sums) : "v"(factors), "v"(lanes));
    return sums;
}
#endif

template <class Lanes>
Lanes multiply_add(Lanes factors, Lanes lanes, Lanes sums) {
    [[maybe_unused]] constexpr bool kSingle = sizeof lanes[0] == sizeof(float);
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
    return factors * lanes + sums;
#endif
}

}  // namespace bench4xpu::openmp::gemm

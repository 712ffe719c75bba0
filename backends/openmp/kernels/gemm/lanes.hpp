// Unaligned loads and stores of vectors, and their fused multiply-add.
#pragma once

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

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

}  // namespace bench4xpu::openmp::gemm

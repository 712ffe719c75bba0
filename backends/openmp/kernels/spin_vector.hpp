// A vector of lattice words, with the few operations that the compiler does not find by itself.
#pragma once

#if defined(__SSE2__)
#include <immintrin.h>
#endif

#include "backends/openmp/vector.hpp"
#include "core/portable/portable.h"

namespace bench4xpu::openmp::spin_vector {

using SpinWord = Vector<u32>;
inline constexpr u32 kWords = kLanes<u32>;

struct WideProduct {
    SpinWord high;
    SpinWord low;
};

// x86 multiplies only the even lanes into 64 bits, so the odd ones take a second multiply.
// In loads and stores, `lanes` is all ones or all zeros in each lane; the others touch no memory.

#if defined(__AVX512F__)

inline WideProduct multiply_wide(SpinWord word, u32 factor) {
    constexpr __mmask8 kAll = 0xFF;  // GCC 12 warns about its own unmasked form
    const __m512i factors = _mm512_set1_epi32(static_cast<int>(factor));
    const __m512i even = _mm512_maskz_mul_epu32(kAll, __m512i(word), factors);
    const __m512i odd = _mm512_maskz_mul_epu32(kAll, __m512i(Vector<u64>(word) >> 32), factors);
    return {SpinWord(_mm512_mask_shuffle_epi32(odd, 0x5555, even, _MM_PERM_CDAB)),
            SpinWord(_mm512_mask_shuffle_epi32(even, 0xAAAA, odd, _MM_PERM_CDAB))};
}

inline bool any_set(SpinWord word) {
    return _mm512_test_epi32_mask(__m512i(word), __m512i(word)) != 0;
}

inline SpinWord load_lanes(const u32* from, SpinWord lanes) {
    return SpinWord(_mm512_maskz_loadu_epi32(_mm512_movepi32_mask(__m512i(lanes)), from));
}

inline void store_lanes(u32* to, SpinWord lanes, SpinWord word) {
    _mm512_mask_storeu_epi32(to, _mm512_movepi32_mask(__m512i(lanes)), __m512i(word));
}

#elif defined(__AVX2__)

inline WideProduct multiply_wide(SpinWord word, u32 factor) {
    const __m256i factors = _mm256_set1_epi32(static_cast<int>(factor));
    const __m256i even = _mm256_mul_epu32(__m256i(word), factors);
    const __m256i odd = _mm256_mul_epu32(_mm256_shuffle_epi32(__m256i(word), 0xB1), factors);
    return {SpinWord(_mm256_blend_epi32(_mm256_shuffle_epi32(even, 0xB1), odd, 0xAA)),
            SpinWord(_mm256_blend_epi32(even, _mm256_shuffle_epi32(odd, 0xB1), 0xAA))};
}

inline bool any_set(SpinWord word) {
    return _mm256_testz_si256(__m256i(word), __m256i(word)) == 0;
}

inline SpinWord load_lanes(const u32* from, SpinWord lanes) {
    return SpinWord(_mm256_maskload_epi32(reinterpret_cast<const int*>(from), __m256i(lanes)));
}

inline void store_lanes(u32* to, SpinWord lanes, SpinWord word) {
    _mm256_maskstore_epi32(reinterpret_cast<int*>(to), __m256i(lanes), __m256i(word));
}

#else

inline WideProduct multiply_wide(SpinWord word, u32 factor) {
#if defined(__SSE2__)
    const __m128i factors = _mm_set1_epi32(static_cast<int>(factor));
    const auto front = __m128(_mm_mul_epu32(_mm_shuffle_epi32(__m128i(word), 0x50), factors));
    const auto back = __m128(_mm_mul_epu32(_mm_shuffle_epi32(__m128i(word), 0xFA), factors));
    return {SpinWord(_mm_shuffle_ps(front, back, 0xDD)),
            SpinWord(_mm_shuffle_ps(front, back, 0x88))};
#else
    WideProduct halves{};
    for (u32 lane = 0; lane < kWords; ++lane) {
        const u64 product = u64{word[lane]} * factor;
        halves.high[lane] = static_cast<u32>(product >> 32U);
        halves.low[lane] = static_cast<u32>(product);
    }
    return halves;
#endif
}

inline bool any_set(SpinWord word) {
    return (Vector<u64>(word)[0] | Vector<u64>(word)[1]) != 0;
}

inline SpinWord load_lanes(const u32* from, SpinWord lanes) {
    SpinWord word{};
    for (u32 lane = 0; lane < kWords; ++lane) {
        word[lane] = lanes[lane] != 0 ? from[lane] : 0;
    }
    return word;
}

inline void store_lanes(u32* to, SpinWord lanes, SpinWord word) {
    for (u32 lane = 0; lane < kWords; ++lane) {
        if (lanes[lane] != 0) {
            to[lane] = word[lane];
        }
    }
}

#endif

}  // namespace bench4xpu::openmp::spin_vector

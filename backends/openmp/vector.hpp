// The vectors of the instruction set that this file is being compiled for. Kernels are compiled
// once for each set, and never with -march=native.
#pragma once

#include <cstddef>

namespace bench4xpu::openmp {

inline constexpr std::size_t kCacheLineBytes = 64;

#if defined(__AVX512F__)
inline constexpr std::size_t kVectorBytes = 64;
#elif defined(__AVX2__)
inline constexpr std::size_t kVectorBytes = 32;
#else
inline constexpr std::size_t kVectorBytes = 16;
#endif

template <class Element>
inline constexpr std::size_t kLanes = kVectorBytes / sizeof(Element);

/// GCC drops the attribute from an alias template, but keeps it on a member.
template <class Element, std::size_t Lanes>
struct VectorOf {
    using type [[gnu::vector_size(Lanes * sizeof(Element))]] = Element;
};

template <class Element, std::size_t Lanes = kLanes<Element>>
using Vector = typename VectorOf<Element, Lanes>::type;

}  // namespace bench4xpu::openmp

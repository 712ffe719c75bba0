// What the tuned product hands to a unit, vector or matrix, that multiplies one tile of C.
//
// A unit names the `Value` that it reads and the `Product` that it writes, gives its `kShape`, and
// has `multiply<Vectors>(work)`. A thread holds an instance of it for as long as it multiplies.
#pragma once

#include <cstddef>
#include <cstdint>

#include "backends/openmp/vector.hpp"

namespace bench4xpu::openmp::gemm {

inline constexpr std::size_t kDepthStep = 16;  ///< packed slices of k are padded to this

struct TileShape {
    std::size_t rows;
    std::size_t vectors;  ///< across the widest tile
    std::size_t lanes;    ///< columns in a vector
    std::size_t depth;    ///< Values in the deepest slice of k
    double cache_share;   ///< of the second-level cache, for a packed block of B

    [[nodiscard]] constexpr std::size_t columns() const { return vectors * lanes; }

    /// From one row of a packed strip of A to the next. The padding spreads them over cache sets.
    [[nodiscard]] constexpr std::size_t strip_stride() const { return depth + lanes; }
};

/// Such a unit takes B's bytes unsigned. Packing adds 128 to each, and puts the sum that cancels
/// this in the padding after each row of A.
template <class Unit>
concept Biased = Unit::kBias != 0;

/// Memory that a later tile needs: `bytes` from each of a tile's rows. It may overhang a matrix,
/// since a prefetch never faults, and so is an integer and not a pointer.
struct Upcoming {
    std::uintptr_t address = 0;
    std::size_t stride_bytes = 0;
    std::size_t bytes = 0;

    // GCC finds that a call to these has no effect, and drops it unless it is inlined first.
    [[gnu::always_inline]] void prefetch_line(std::size_t row, std::size_t offset = 0) const {
        __builtin_prefetch(reinterpret_cast<const void*>(address + row * stride_bytes + offset), 0,
                           2);
    }

    [[gnu::always_inline]] void prefetch_row(std::size_t row) const {
        for (std::size_t offset = 0; offset < bytes; offset += kCacheLineBytes) {
            prefetch_line(row, offset);
        }
    }
};

/// Starts `rows` rows below `from`.
template <class Element>
Upcoming upcoming(const Element* from, std::size_t rows, std::size_t stride, std::size_t bytes) {
    const std::size_t stride_bytes = stride * sizeof(Element);
    return {reinterpret_cast<std::uintptr_t>(from) + rows * stride_bytes, stride_bytes, bytes};
}

template <class Value, class Product>
struct TileWork {
    const Value* strip = nullptr;  ///< [rows, strip_stride]
    const Value* panel = nullptr;  ///< [depth, vectors, lanes]
    std::size_t depth = 0;         ///< a multiple of kDepthStep
    Product* sums = nullptr;
    std::size_t sums_stride = 0;
    bool adds = false;  ///< to what `sums` holds, in place of overwriting it
    /// A unit fetches these a row at a time as it goes. All at once, they would fill the miss
    /// buffers that the panel streams through.
    Upcoming next_a;
    Upcoming next_c;
};

}  // namespace bench4xpu::openmp::gemm

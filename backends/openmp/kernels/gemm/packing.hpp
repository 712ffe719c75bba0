// Copies slices of A and B into the order in which a unit reads them, widened to its
// type and padded with zeros.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "backends/openmp/kernels/gemm/lanes.hpp"
#include "backends/openmp/kernels/gemm/tile.hpp"
#include "core/arithmetic.hpp"

namespace bench4xpu::openmp::gemm {

/// Part of A or of B: both have k along their rows. Places along k count Values.
template <class Format>
struct Slice {
    using Value = typename Format::Unit::Value;
    static constexpr std::size_t kVectorElements = kLanes<Value> * Format::kPerValue;

    const typename Format::Stored* first = nullptr;
    std::size_t stride = 0;
    std::size_t rows = 0;
    std::size_t elements = 0;  ///< in a row

    /// The rows from `row` on, and at most `count` of their elements from `element` on.
    [[nodiscard]] Slice part(std::size_t row, std::size_t element, std::size_t count) const {
        return {first + row * stride + element, stride, rows - row,
                std::min(count, elements - element)};
    }

    [[nodiscard]] std::size_t padded_depth() const {
        return round_up(ceil_div(elements, Format::kPerValue), kDepthStep);
    }

    /// How much of the depth `inner` can load from `count` rows, starting at `row`.
    [[nodiscard]] std::size_t inner_depth(std::size_t row, std::size_t count) const {
        return row + count <= rows ? elements / kVectorElements * kLanes<Value> : 0;
    }

    [[nodiscard]] Vector<Value> inner(std::size_t row, std::size_t at) const {
        return Format::load(first + row * stride + at * Format::kPerValue);
    }

    /// Zeros beyond the slice.
    [[nodiscard, gnu::noinline]] Vector<Value> edge(std::size_t row, std::size_t at) const {
        const std::size_t element = at * Format::kPerValue;
        if (row >= rows || element >= elements) {
            return Vector<Value>{};
        }
        if (element + kVectorElements <= elements) {
            return inner(row, at);
        }
        std::array<typename Format::Stored, kVectorElements> padded{};
        std::copy_n(first + row * stride + element, elements - element, padded.begin());
        return Format::load(padded.data());
    }
};

/// What the bias of B adds to each product with a packed row of A.
template <Biased Unit, class Value>
Value excess_of_row(const Value* row, std::size_t depth) {
    Vector<typename Unit::Product> sums{};
    for (std::size_t at = 0; at < depth; at += kLanes<Value>) {
        sums = multiply_add(load_lanes(row + at), Vector<Value>{} + Unit::kBias, sums);
    }
    Value total = 0;
    for (std::size_t lane = 0; lane < kLanes<Value>; ++lane) {
        total += sums[lane];
    }
    return total;
}

template <class Format, class Value>
void pack_strip(const Slice<Format> a, Value* strip) {
    constexpr TileShape kShape = Format::Unit::kShape;
    for (std::size_t row = 0; row < kShape.rows; ++row, strip += kShape.strip_stride()) {
        std::size_t at = 0;
        for (; at < a.inner_depth(row, 1); at += kLanes<Value>) {
            store_lanes(strip + at, a.inner(row, at));
        }
        for (; at < a.padded_depth(); at += kLanes<Value>) {
            store_lanes(strip + at, a.edge(row, at));
        }
        if constexpr (Biased<typename Format::Unit>) {
            strip[kShape.depth] = -excess_of_row<typename Format::Unit>(strip, at);
        }
    }
}

/// The lanes of `left` and `right` in turn, from lane `From` on.
template <std::size_t From, class Lanes, std::size_t... Lane>
Lanes interleave(Lanes left, Lanes right, std::index_sequence<Lane...> /*unused*/) {
    return __builtin_shufflevector(left, right, (From + Lane / 2 + Lane % 2 * sizeof...(Lane))...);
}

/// A perfect shuffle, done log2(Side) times, transposes a square.
template <std::size_t Side, class Lanes>
[[gnu::always_inline]] inline void transpose(Lanes (&rows)[Side]) {
    constexpr auto kEach = std::make_index_sequence<Side>{};
#pragma GCC unroll 4
    for (std::size_t round = 1; round < Side; round *= 2) {
        Lanes shuffled[Side];
#pragma GCC unroll 8
        for (std::size_t row = 0; row < Side / 2; ++row) {
            shuffled[2 * row] = interleave<0>(rows[row], rows[row + Side / 2], kEach);
            shuffled[2 * row + 1] = interleave<Side / 2>(rows[row], rows[row + Side / 2], kEach);
        }
#pragma GCC unroll 16
        for (std::size_t row = 0; row < Side; ++row) {
            rows[row] = shuffled[row];
        }
    }
}

/// Lane i is the sum of the lanes of `rows[i]`: the same shuffle, whose halves are added.
template <std::size_t Count, class Lanes>
[[gnu::always_inline]] inline Lanes sums_of_lanes(const Lanes (&rows)[Count]) {
    constexpr std::size_t kSide = sizeof(Lanes) / sizeof rows[0][0];
    constexpr auto kEach = std::make_index_sequence<kSide>{};
    Lanes sums[kSide];
#pragma GCC unroll 16
    for (std::size_t row = 0; row < kSide; ++row) {
        sums[row] = row < Count ? rows[row] : Lanes{};
    }
#pragma GCC unroll 4
    for (std::size_t half = kSide / 2; half > 0; half /= 2) {
#pragma GCC unroll 8
        for (std::size_t row = 0; row < half; ++row) {
            sums[row] = interleave<0>(sums[row], sums[row + half], kEach) +
                        interleave<kSide / 2>(sums[row], sums[row + half], kEach);
        }
    }
    return sums[0];
}

/// Turns one vector's worth of B's rows, from `row` on, into a column of vectors `stride` apart.
template <class Format, class Value>
void pack_columns(const Slice<Format> b, std::size_t row, Value* to, std::size_t stride) {
    constexpr std::size_t kSide = kLanes<Value>;
    const std::size_t inner_depth = b.inner_depth(row, kSide);
    // The next rows are fetched meanwhile: they are too short for the hardware's prefetcher.
    Upcoming next = upcoming(b.first + row * b.stride, kSide, b.stride, kCacheLineBytes);
    for (std::size_t at = 0; at < b.padded_depth(); at += kSide) {
        Vector<Value> square[kSide];
        if (at < inner_depth) {
#pragma GCC unroll 16
            for (std::size_t line = 0; line < kSide; ++line) {
                square[line] = b.inner(row + line, at);
                next.prefetch_row(line);
            }
        } else {
#pragma GCC unroll 16
            for (std::size_t line = 0; line < kSide; ++line) {
                square[line] = b.edge(row + line, at);
            }
        }
        next.address += b.kVectorElements * sizeof *b.first;
        transpose(square);
#pragma GCC unroll 16
        for (std::size_t line = 0; line < kSide; ++line) {
            if constexpr (Biased<typename Format::Unit>) {
                square[line] ^= Format::Unit::kBias;
            }
            store_lanes(to + (at + line) * stride, square[line]);
        }
    }
}

/// Writes one panel for each tile across. The last may be narrower.
template <class Format, class Value>
void pack_block(const Slice<Format>& b, Value* block) {
    constexpr std::size_t kTileVectors = Format::Unit::kShape.vectors;
    const std::size_t vectors = ceil_div(b.rows, kLanes<Value>);
    for (std::size_t vector = 0; vector < vectors; ++vector) {
        const std::size_t first = vector - vector % kTileVectors;
        pack_columns(b, vector * kLanes<Value>,
                     block + (first * b.padded_depth() + vector - first) * kLanes<Value>,
                     std::min(kTileVectors, vectors - first) * kLanes<Value>);
    }
}

}  // namespace bench4xpu::openmp::gemm

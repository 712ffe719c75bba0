// The tuned product. For each slice of k, a core packs a block of B that stays in its
// second-level cache, then passes strips of A over it, each packed while the next is prefetched.
// Cores share no packed data, and so never wait for each other.
#pragma once

#include <algorithm>
#include <type_traits>

#include "backends/openmp/kernels/gemm/blocking.hpp"
#include "backends/openmp/kernels/gemm/packing.hpp"
#include "backends/openmp/runtime.hpp"

namespace bench4xpu::openmp::gemm {

template <class Format>
class BlockedProduct {
    using Stored = typename Format::Stored;
    using Unit = typename Format::Unit;
    using Value = typename Unit::Value;
    using Product = typename Unit::Product;
    using Sum = typename Format::Sum;
    using Result = typename Format::Result;

    static constexpr TileShape kTile = Unit::kShape;
    static constexpr std::size_t kStripValues = kTile.rows * kTile.strip_stride();
    static constexpr bool kSumsInC = std::is_same_v<Sum, Result>;

    struct Scratch {
        Value* strip;
        Value* block;
        Sum* sums;
    };

    /// Where one strip's tiles go.
    struct Destination {
        Result* c;
        Sum* sums;
        std::size_t sums_stride;
        std::size_t rows;
        bool first_slice;
        bool last_slice;
    };

public:
    BlockedProduct(const Launch& launch, Buffers buffers, int team)
        : m_size(launch.params.as<GemmParams>()),
          m_blocking({m_size.m, ceil_div(m_size.k, Format::kPerValue), m_size.n, m_size.batch},
                     kTile, launch.shape.groups, team),
          m_a(pointer<Stored>(buffers[0])),
          m_b(pointer<Stored>(buffers[1])),
          m_c(pointer<Result>(buffers[2])) {}

    [[nodiscard]] std::size_t scratch_values() const {
        return kStripValues + m_blocking.columns() * (m_blocking.depth() + sum_rows());
    }

    [[nodiscard]] std::uint64_t stretches() const { return m_blocking.stretches(); }

    void multiply_stretch(std::uint64_t stretch, Value* own) const {
        Value* const sums = own + kStripValues + m_blocking.columns() * m_blocking.depth();
        const Scratch scratch{own, own + kStripValues, reinterpret_cast<Sum*>(sums)};
        [[maybe_unused]] const Unit in_use;
        m_blocking.for_each_patch(stretch, [&](Patch patch) {
            for (const std::uint64_t end = patch.row + patch.rows; patch.row < end;
                 patch.row += patch.rows) {
                patch.rows =
                    sum_rows() == 0 ? end - patch.row : std::min(sum_rows(), end - patch.row);
                for (std::uint64_t first_k = 0; first_k < m_size.k; first_k += slice_elements()) {
                    multiply_slice(patch, first_k, scratch);
                }
            }
        });
    }

private:
    [[nodiscard]] std::size_t slice_elements() const {
        return m_blocking.depth() * Format::kPerValue;
    }

    /// Where C cannot hold the sums between slices, scratch does, for this many rows at a time.
    [[nodiscard]] std::size_t sum_rows() const {
        return kSumsInC || m_size.k <= slice_elements() ? 0
                                                        : round_up(m_blocking.depth(), kTile.rows);
    }

    void multiply_slice(const Patch& patch, std::uint64_t first_k, const Scratch& scratch) const {
        const auto [m, k, n, batch] = m_size;
        const std::size_t depth = std::min(slice_elements(), k - first_k);
        const Slice<Format> b{m_b + (patch.product * n + patch.column) * k + first_k, k,
                              patch.columns, depth};
        pack_block(b, scratch.block);
        for (std::uint64_t done = 0; done < patch.rows; done += kTile.rows) {
            const std::uint64_t row = patch.product * m + patch.row + done;
            const Slice<Format> a{m_a + row * k + first_k, k,
                                  std::min<std::size_t>(kTile.rows, patch.rows - done), depth};
            pack_strip(a, scratch.strip);
            Destination to{m_c + row * n + patch.column, scratch.sums, 0, a.rows, first_k == 0,
                           first_k + depth == k};
            if constexpr (kSumsInC) {
                to.sums = to.c;
                to.sums_stride = n;
            } else if (sum_rows() != 0) {
                to.sums_stride = m_blocking.columns();
                to.sums += done * to.sums_stride;
            }
            multiply_strip(a, patch.columns, scratch, to);
        }
    }

    void multiply_strip(const Slice<Format>& a, std::size_t columns, const Scratch& scratch,
                        const Destination& to) const {
        alignas(kVectorBytes) Product tile[kTile.rows * kTile.columns()];
        TileWork<Value, Product> work{scratch.strip, scratch.block, a.padded_depth()};
        // Each tile prefetches its part of the next strip, in A and in C.
        const std::size_t part_bytes =
            ceil_div(a.elements * sizeof(Stored), ceil_div(columns, kTile.columns()));
        work.next_a =
            upcoming(a.first, kTile.rows, a.stride, round_up(part_bytes, kCacheLineBytes));
        work.next_c =
            to.last_slice
                ? upcoming(to.c, kTile.rows, m_size.n, kTile.columns() * sizeof(Result))
                : upcoming(to.sums, kTile.rows, to.sums_stride, kTile.columns() * sizeof(Sum));
        const bool in_place =
            std::is_same_v<Product, Sum> && (kSumsInC || !to.last_slice) && to.rows == kTile.rows;
        for (std::size_t column = 0; column < columns; column += kTile.columns()) {
            const std::size_t count = std::min(kTile.columns(), columns - column);
            const bool direct = in_place && count % kTile.lanes == 0;
            work.sums = direct ? reinterpret_cast<Product*>(to.sums + column) : tile;
            work.sums_stride = direct ? to.sums_stride : kTile.columns();
            work.adds = direct && !to.first_slice;
            multiply_tile(ceil_div(count, kTile.lanes), work);
            if (!direct) {
                deliver(tile, column, count, to);
            }
            work.panel += work.depth * kTile.columns();
            work.next_a.address += work.next_a.bytes;
            work.next_c.address += work.next_c.bytes;
        }
    }

    template <std::size_t Most = kTile.vectors>
    static void multiply_tile(std::size_t vectors, const TileWork<Value, Product>& work) {
        if constexpr (Most > 1) {
            if (vectors < Most) {
                return multiply_tile<Most - 1>(vectors, work);
            }
        }
        Unit::template multiply<Most>(work);
    }

    /// Finishes a tile that overhangs C, or whose type differs from C's.
    void deliver(const Product* tile, std::size_t column, std::size_t count,
                 const Destination to) const {
        const auto finish = [&](const Product* values, Sum* sums, Result* c) {
            auto total = __builtin_convertvector(load_lanes(values), Vector<Sum>);
            if (!to.first_slice) {
                total += load_lanes(sums);
            }
            if (to.last_slice) {
                Format::store(c, total);
            } else {
                store_lanes(sums, total);
            }
        };
        const std::size_t n = m_size.n;
        const std::size_t whole = count - count % kTile.lanes;
        for (std::size_t row = 0; row < to.rows; ++row, tile += kTile.columns()) {
            Sum* const sums = to.sums + row * to.sums_stride + column;
            Result* const c = to.c + row * n + column;
            for (std::size_t at = 0; at < whole; at += kTile.lanes) {
                finish(tile + at, sums + at, c + at);
            }
            if (whole < count) {
                Sum last_sums[kTile.lanes] = {};
                Result last_results[kTile.lanes] = {};
                std::copy_n(sums + whole, to.first_slice ? 0 : count - whole, last_sums);
                finish(tile + whole, last_sums, last_results);
                std::copy_n(last_sums, to.last_slice ? 0 : count - whole, sums + whole);
                std::copy_n(last_results, to.last_slice ? count - whole : 0, c + whole);
            }
        }
    }

    GemmParams m_size;
    Blocking m_blocking;
    const Stored* m_a;
    const Stored* m_b;
    Result* m_c;
};

}  // namespace bench4xpu::openmp::gemm

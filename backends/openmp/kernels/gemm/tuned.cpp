// The tuned product. For each slice of k, a core packs a block of B that fills half of its
// second-level cache, then passes strips of A over it, each packed into the first-level cache while
// the next is prefetched. Cores share nothing and never wait for each other. The limit is the
// multiply-add units; fp16, bf16 and int8 are widened as they are packed, and run at fp32's rate.
#include <memory>
#include <optional>
#include <type_traits>

#include "backends/openmp/kernels/gemm/blocking.hpp"
#include "backends/openmp/kernels/gemm/packing.hpp"
#include "backends/openmp/runtime.hpp"

namespace bench4xpu::openmp::gemm {
namespace {

template <class Format>
class BlockedProduct {
    using Stored = typename Format::Stored;
    using Value = typename Format::Value;
    using Sum = typename Format::Sum;
    using Result = typename Format::Result;

    static constexpr std::size_t kWidth = kLanes<Value>;
    static constexpr std::size_t kTileColumns = kTileVectors * kWidth;
    static constexpr std::size_t kStripValues = kTileRows * kStripStride<Value>;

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
          m_blocking(m_size, launch.shape.groups, team, sizeof(Value)),
          m_a(pointer<Stored>(buffers[0])),
          m_b(pointer<Stored>(buffers[1])),
          m_c(pointer<Result>(buffers[2])) {}

    [[nodiscard]] std::size_t scratch_values() const {
        return kStripValues + m_blocking.columns() * (m_blocking.depth() + sum_rows());
    }

    void run_group(std::uint64_t group, Value* own) const {
        Value* const sums = own + kStripValues + m_blocking.columns() * m_blocking.depth();
        const Scratch scratch{own, own + kStripValues, reinterpret_cast<Sum*>(sums)};
        m_blocking.for_each_patch(group, [&](Patch patch) {
            for (const std::uint64_t end = patch.row + patch.rows; patch.row < end;
                 patch.row += patch.rows) {
                patch.rows =
                    sum_rows() == 0 ? end - patch.row : std::min(sum_rows(), end - patch.row);
                for (std::uint64_t first_k = 0; first_k < m_size.k; first_k += m_blocking.depth()) {
                    multiply_slice(patch, first_k, scratch);
                }
            }
        });
    }

private:
    /// Where C cannot hold the sums between slices, scratch does, for this many rows at a time.
    [[nodiscard]] std::size_t sum_rows() const {
        return kSumsInC || m_size.k <= m_blocking.depth() ? 0 : m_blocking.depth();
    }

    void multiply_slice(const Patch& patch, std::uint64_t first_k, const Scratch& scratch) const {
        const auto [m, k, n, batch] = m_size;
        const std::size_t depth = std::min(m_blocking.depth(), k - first_k);
        const Slice<Format> b{m_b + (patch.product * n + patch.column) * k + first_k, k,
                              patch.columns, depth};
        pack_block(b, scratch.block);
        for (std::uint64_t done = 0; done < patch.rows; done += kTileRows) {
            const std::uint64_t row = patch.product * m + patch.row + done;
            const Slice<Format> a{m_a + row * k + first_k, k,
                                  std::min<std::size_t>(kTileRows, patch.rows - done), depth};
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
        alignas(kVectorBytes) Value tile[kTileRows * kTileColumns];
        TileWork<Value> work{scratch.strip, scratch.block, a.padded_depth()};
        // Each tile prefetches its part of the next strip, in A and in C.
        const std::size_t tiles = ceil_div(columns, kTileColumns);
        work.next_a = below(a.first, a.stride,
                            round_up(ceil_div(a.depth * sizeof(Stored), tiles), kLineBytes));
        work.next_c = to.last_slice ? below(to.c, m_size.n, kTileColumns * sizeof(Result))
                                    : below(to.sums, to.sums_stride, kTileColumns * sizeof(Sum));
        for (std::size_t column = 0; column < columns; column += kTileColumns) {
            const std::size_t count = std::min(kTileColumns, columns - column);
            const bool direct =
                std::is_same_v<Value, Result> && to.rows == kTileRows && count % kWidth == 0;
            work.sums = direct ? reinterpret_cast<Value*>(to.c + column) : tile;
            work.sums_stride = direct ? m_size.n : kTileColumns;
            work.adds = direct && !to.first_slice;
            multiply_tile(ceil_div(count, kWidth), work);
            if (!direct) {
                deliver(tile, column, count, to);
            }
            work.panel += work.depth * kTileColumns;
            work.next_a.address += work.next_a.bytes;
            work.next_c.address += work.next_c.bytes;
        }
    }

    template <class Element>
    static Upcoming below(const Element* strip, std::size_t stride, std::size_t bytes) {
        const std::size_t stride_bytes = stride * sizeof(Element);
        return {reinterpret_cast<std::uintptr_t>(strip) + kTileRows * stride_bytes, stride_bytes,
                bytes};
    }

    /// Finishes a tile that overhangs C, or whose type differs from C's.
    void deliver(const Value* tile, std::size_t column, std::size_t count,
                 const Destination to) const {
        const auto finish = [&](const Value* values, Sum* sums, Result* c) {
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
        const std::size_t whole = count - count % kWidth;
        for (std::size_t row = 0; row < to.rows; ++row, tile += kTileColumns) {
            Sum* const sums = to.sums + row * to.sums_stride + column;
            Result* const c = to.c + row * n + column;
            for (std::size_t at = 0; at < whole; at += kWidth) {
                finish(tile + at, sums + at, c + at);
            }
            if (whole < count) {
                Sum last_sums[kWidth] = {};
                Result last_results[kWidth] = {};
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

template <class Format>
Kernel blocked_kernel(Device& device) {
    using Value = typename Format::Value;
    // All the layers of a model share it, since they run one after another.
    const auto scratch = std::make_shared<std::optional<Memory>>();
    const auto bind = [&device, scratch](const Launch& launch, Buffers buffers) -> Task {
        const std::uint64_t groups = launch.shape.groups;
        const BlockedProduct<Format> product(launch, buffers, device.team_for(groups));
        const auto bytes = device.team_for(groups) * product.scratch_values() * sizeof(Value);
        if (!*scratch || (*scratch)->bytes() < bytes) {
            scratch->emplace(device, bytes);
        }
        return {[=, &device] {
            device.for_each_group(groups, [&](std::uint64_t group) {
                product.run_group(group, pointer<Value>(&**scratch) +
                                             omp_get_thread_num() * product.scratch_values());
            });
        }};
    };
    return {device.any_shape(), bind};
}

const Registration kTunedGemm("gemm", Variant::Tuned, [](Device& device, const KernelName& name) {
    if (name.has("fp64")) {
        return blocked_kernel<Native<double>>(device);
    }
    if (name.has("fp32")) {
        return blocked_kernel<Native<float>>(device);
    }
    if (name.has("fp16")) {
        return blocked_kernel<Fp16>(device);
    }
    if (name.has("bf16")) {
        return blocked_kernel<Bf16>(device);
    }
    if (name.has("int8")) {
        return blocked_kernel<Int8>(device);
    }
    throw Unsupported("tf32 is a format of NVIDIA's tensor cores: use the cuda backend");
});

}  // namespace
}  // namespace bench4xpu::openmp::gemm

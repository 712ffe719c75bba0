#include "backends/openmp/kernels/gemm/blocking.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "backends/openmp/kernels/gemm/micro_kernel.hpp"
#include "core/arithmetic.hpp"

namespace bench4xpu::openmp::gemm {
namespace {

constexpr std::uint64_t kSliceBytes = 2048;

std::uint64_t second_level_cache_bytes() {
    constexpr long kLeast = 256L << 10U;
    constexpr long kMost = 2L << 20U;  // a larger one is shared among cores
    long bytes = 0;
#if defined(_SC_LEVEL2_CACHE_SIZE)
    bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
#endif
    return bytes > 0 ? std::clamp(bytes, kLeast, kMost) : 2 * kLeast;
}

/// The smallest multiple of `step` that cuts `total` into no more pieces than `most` would.
std::uint64_t even_piece(std::uint64_t total, std::uint64_t most, std::uint64_t step) {
    const std::uint64_t pieces = ceil_div(total, std::max(most - most % step, step));
    return round_up(ceil_div(total, pieces), step);
}

}  // namespace

Blocking::Blocking(const GemmParams& size, std::uint64_t groups, int team,
                   std::uint64_t value_bytes)
    : m_size(size),
      m_groups(groups),
      m_lanes(kVectorBytes / value_bytes),
      m_strips(ceil_div(size.m, kTileRows)),
      m_vectors(ceil_div(size.n, m_lanes)) {
    m_depth = even_piece(size.k, kSliceBytes / value_bytes, kDepthStep);
    // The blocks, and as much again for sums, stay under 256 MB on any number of cores.
    const std::uint64_t block_bytes =
        std::min<std::uint64_t>(second_level_cache_bytes() / 2, 100'000'000 / team);
    const std::uint64_t cached = block_bytes / (m_depth * kVectorBytes);

    // A group packs its rows and its columns, which are fewest where its share is a square.
    const double share = static_cast<double>(size.batch * size.m * size.n) / groups;
    const auto square = static_cast<std::uint64_t>(std::max(std::sqrt(share), share / size.m));
    const std::uint64_t most = std::min(cached, round_up(ceil_div(square, m_lanes), kTileVectors));
    m_block_vectors = std::min(even_piece(m_vectors, most, kTileVectors), m_vectors);
}

void Blocking::for_each_patch(std::uint64_t group,
                              const std::function<void(const Patch&)>& visit) const {
    // A position on the line counts pieces of one strip by one vector.
    const std::uint64_t area = m_strips * m_vectors;
    const std::uint64_t total = area * m_size.batch;
    const auto start = [&](std::uint64_t of) {
        return total / m_groups * of + std::min(of, total % m_groups);
    };
    const std::uint64_t end = start(group + 1);
    for (std::uint64_t at = start(group); at < end;) {
        const std::uint64_t vector = at % area / (m_strips * m_block_vectors) * m_block_vectors;
        const std::uint64_t width = std::min(m_block_vectors, m_vectors - vector);
        const std::uint64_t block = at - at % area + vector * m_strips;
        const std::uint64_t stop = std::min(end, block + width * m_strips);
        // A strip goes to the group that holds its first piece.
        const std::uint64_t row = ceil_div(at - block, width) * kTileRows;
        const std::uint64_t end_row = std::min(ceil_div(stop - block, width) * kTileRows, m_size.m);
        if (row < end_row) {
            const std::uint64_t column = vector * m_lanes;
            visit({at / area, row, end_row - row, column, std::min(columns(), m_size.n - column)});
        }
        at = stop;
    }
}

}  // namespace bench4xpu::openmp::gemm

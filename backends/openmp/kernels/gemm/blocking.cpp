#include "backends/openmp/kernels/gemm/blocking.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "backends/openmp/vector.hpp"
#include "core/arithmetic.hpp"

namespace bench4xpu::openmp::gemm {
namespace {

constexpr std::uint64_t kMostRounds = 6;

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

Blocking::Blocking(const GemmParams& size, const TileShape& tile, std::uint64_t groups, int team)
    : m_size(size),
      m_tile(tile),
      m_groups(groups),
      m_strips(ceil_div(size.m, m_tile.rows)),
      m_vectors(ceil_div(size.n, m_tile.lanes)) {
    m_depth = even_piece(size.k, m_tile.depth, kDepthStep);
    // The blocks, and as much again for sums, stay under 256 MB on any number of cores.
    const auto block_bytes = static_cast<std::uint64_t>(
        std::min(second_level_cache_bytes() * tile.cache_share, 1e8 / team));
    const std::uint64_t cached = block_bytes / (m_depth * kVectorBytes);

    // A group packs its rows and its columns, which are fewest where its share is a square.
    const double share = static_cast<double>(size.batch * size.m * size.n) / groups;
    const auto square = static_cast<std::uint64_t>(std::max(std::sqrt(share), share / size.m));
    const std::uint64_t most =
        std::min(cached, round_up(ceil_div(square, m_tile.lanes), m_tile.vectors));
    m_block_vectors = std::min(even_piece(m_vectors, most, m_tile.vectors), m_vectors);

    // With fewer rows than this, packing B would cost a stretch more than it can even out.
    const double least_rows = 12.0 * m_tile.rows;
    for (double rows = share / columns() / 2;
         groups > 1 && rows >= least_rows && m_rounds < kMostRounds; rows /= 2) {
        ++m_rounds;
    }
}

std::uint64_t Blocking::start(std::uint64_t stretch) const {
    const std::uint64_t total = m_strips * m_vectors * m_size.batch;
    const std::uint64_t round = stretch / m_groups;
    if (round == m_rounds) {
        return total;
    }
    const std::uint64_t left = total >> round;
    const std::uint64_t length = round + 1 == m_rounds ? left : left - left / 2;
    const std::uint64_t group = stretch % m_groups;
    return total - left + length / m_groups * group + std::min(group, length % m_groups);
}

void Blocking::for_each_patch(std::uint64_t stretch,
                              const std::function<void(const Patch&)>& visit) const {
    const std::uint64_t area = m_strips * m_vectors;
    const std::uint64_t end = start(stretch + 1);
    for (std::uint64_t at = start(stretch); at < end;) {
        const std::uint64_t vector = at % area / (m_strips * m_block_vectors) * m_block_vectors;
        const std::uint64_t width = std::min(m_block_vectors, m_vectors - vector);
        const std::uint64_t block = at - at % area + vector * m_strips;
        const std::uint64_t stop = std::min(end, block + width * m_strips);
        // A strip goes to the stretch that holds its first piece.
        const std::uint64_t row = ceil_div(at - block, width) * m_tile.rows;
        const std::uint64_t end_row =
            std::min(ceil_div(stop - block, width) * m_tile.rows, m_size.m);
        if (row < end_row) {
            const std::uint64_t column = vector * m_tile.lanes;
            visit({at / area, row, end_row - row, column, std::min(columns(), m_size.n - column)});
        }
        at = stop;
    }
}

}  // namespace bench4xpu::openmp::gemm

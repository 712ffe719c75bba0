// Which team multiplies what. A team is a group, a pair of them or a part of one. Teams take whole
// tiles in waves. The tiles of a last wave that would leave some idle can be split along k: their
// slabs are laid end to end and cut into equal ranges, one for each team. That is split-K where the
// number of ranges is a multiple of the tiles', and stream-K otherwise.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "backends/cuda/kernels/gemm/tiling.hpp"

namespace bench4xpu::cuda::gemm {

/// Consecutive slabs of k, of one tile.
struct Piece {
    static constexpr std::uint32_t kWhole = ~0U;

    std::uint32_t tile = 0;
    std::uint32_t first_slab = 0;
    std::uint32_t slabs = 0;      ///< none once a team has finished
    std::uint32_t slot = kWhole;  ///< where its partial sums go, unless it is a whole tile
};

class Schedule {
public:
    /// The unsplit schedule for that many teams, then the splits that are worth trying. Teams that
    /// would save no wave stay idle, `step` at a time.
    static std::vector<Schedule> options(std::uint32_t tiles, std::uint32_t slabs,
                                         std::uint32_t teams, std::uint32_t step = 1);

    [[nodiscard]] __host__ __device__ Piece piece(std::uint32_t team, std::uint32_t turn) const {
        if (turn < m_waves) {
            const std::uint32_t tile = team + turn * m_teams;
            return {tile, 0, tile < m_whole_tiles ? slabs() : 0};
        }
        if (team >= ranges()) {
            return {};
        }
        const std::uint32_t begin = team * split_slabs() / m_ranges;
        const std::uint32_t end = (team + 1) * split_slabs() / m_ranges;
        const std::uint32_t split_tile = begin / m_slabs + turn - m_waves;
        const std::uint32_t start = split_tile * slabs();
        const std::uint32_t from = begin > start ? begin : start;
        const std::uint32_t to = end < start + slabs() ? end : start + slabs();
        return {m_whole_tiles + split_tile, from - start, from < to ? to - from : 0,
                team + split_tile};
    }

    /// The partial sums of a split tile lie in consecutive slots, in the order of k.
    [[nodiscard]] __host__ __device__ std::uint32_t first_slot(std::uint32_t split_tile) const {
        return team_of(split_tile * slabs()) + split_tile;
    }
    [[nodiscard]] __host__ __device__ std::uint32_t last_slot(std::uint32_t split_tile) const {
        return team_of((split_tile + 1) * slabs() - 1) + split_tile;
    }

    [[nodiscard]] __host__ __device__ std::uint32_t whole_tiles() const { return m_whole_tiles; }
    [[nodiscard]] __host__ __device__ std::uint32_t split_tiles() const { return m_split_tiles; }
    [[nodiscard]] __host__ __device__ std::uint32_t ranges() const { return m_ranges.value(); }
    [[nodiscard]] __host__ __device__ std::uint32_t teams() const { return m_teams; }

    /// The slabs of the busiest team.
    [[nodiscard]] double longest_path() const;

    /// Empty, or such as ` split-K 4`.
    [[nodiscard]] std::string name() const;

private:
    Schedule(std::uint32_t tiles, std::uint32_t slabs, std::uint32_t teams, std::uint32_t ranges,
             std::uint32_t step = 1);

    [[nodiscard]] __host__ __device__ std::uint32_t slabs() const { return m_slabs.value(); }
    [[nodiscard]] __host__ __device__ std::uint32_t split_slabs() const {
        return m_split_slabs.value();
    }
    [[nodiscard]] __host__ __device__ std::uint32_t team_of(std::uint32_t split_slab) const {
        return ((split_slab + 1) * ranges() - 1) / m_split_slabs;
    }

    Divisor m_slabs;  ///< of a tile
    Divisor m_ranges;
    std::uint32_t m_split_tiles;
    Divisor m_split_slabs;
    std::uint32_t m_whole_tiles;
    std::uint32_t m_waves;  ///< of whole tiles
    std::uint32_t m_teams;
};

}  // namespace bench4xpu::cuda::gemm

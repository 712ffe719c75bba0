// Cuts a product into blocks that suit the caches, and into stretches for the groups to take.
#pragma once

#include <cstdint>
#include <functional>

#include "backends/openmp/kernels/gemm/tile.hpp"
#include "workloads/gemm/params.h"

namespace bench4xpu::openmp::gemm {

/// A rectangle of one product's C.
struct Patch {
    std::uint64_t product = 0;
    std::uint64_t row = 0;
    std::uint64_t rows = 0;
    std::uint64_t column = 0;
    std::uint64_t columns = 0;
};

class Blocking {
public:
    /// `size.k` counts Values.
    Blocking(const GemmParams& size, const TileShape& tile, std::uint64_t groups, int team);

    /// Of one slice of k: a multiple of kDepthStep.
    [[nodiscard]] std::uint64_t depth() const { return m_depth; }

    /// Of the widest patch: a multiple of the lanes.
    [[nodiscard]] std::uint64_t columns() const { return m_block_vectors * m_tile.lanes; }

    /// C is laid out as one line: product after product, block of columns after block, and down
    /// each block. It is cut in rounds of one stretch for each group, the first round taking half
    /// of the line and each later one half of the rest. Long stretches pack few blocks of B; the
    /// short ones at the end even out cores of unequal speed.
    [[nodiscard]] std::uint64_t stretches() const { return m_rounds * m_groups; }

    void for_each_patch(std::uint64_t stretch,
                        const std::function<void(const Patch&)>& visit) const;

private:
    /// A place on the line counts pieces of one strip by one vector.
    [[nodiscard]] std::uint64_t start(std::uint64_t stretch) const;

    GemmParams m_size;
    TileShape m_tile;
    std::uint64_t m_groups;
    std::uint64_t m_strips;   ///< down one product
    std::uint64_t m_vectors;  ///< across one product
    std::uint64_t m_rounds = 1;
    std::uint64_t m_depth = 0;
    std::uint64_t m_block_vectors = 0;
};

}  // namespace bench4xpu::openmp::gemm

// Cuts a product into blocks that suit the caches, and shares them evenly among the groups.
#pragma once

#include <cstdint>
#include <functional>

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
    /// `value_bytes` is the size of a packed element.
    Blocking(const GemmParams& size, std::uint64_t groups, int team, std::uint64_t value_bytes);

    /// Of one slice of k: a multiple of kDepthStep.
    [[nodiscard]] std::uint64_t depth() const { return m_depth; }

    /// Of the widest patch: a multiple of the lanes.
    [[nodiscard]] std::uint64_t columns() const { return m_block_vectors * m_lanes; }

    /// C is laid out as one line: product after product, block of columns after block, and down
    /// each block. Each group takes an equal stretch, and so packs few blocks of B.
    void for_each_patch(std::uint64_t group, const std::function<void(const Patch&)>& visit) const;

private:
    GemmParams m_size;
    std::uint64_t m_groups;
    std::uint64_t m_lanes;
    std::uint64_t m_strips;   ///< down one product
    std::uint64_t m_vectors;  ///< across one product
    std::uint64_t m_depth = 0;
    std::uint64_t m_block_vectors = 0;
};

}  // namespace bench4xpu::openmp::gemm

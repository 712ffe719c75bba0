// How C is cut into tiles, and the order in which persistent groups take them.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <limits>
#include <string>

#include "backends/cuda/kernels/gemm/product.hpp"
#include "core/arithmetic.hpp"

namespace bench4xpu::cuda::gemm {

/// The first element of a tile.
struct Corner {
    std::uint32_t row;
    std::uint32_t column;
    std::uint32_t matrix;
};

/// Tiles are numbered down the columns of a band of rows, and the bands run back and forth. Those
/// in flight then form a near square, whose operands are read from memory once and then from L2.
class Tiling {
public:
    Tiling(const Product& product, std::uint32_t tile_rows, std::uint32_t tile_columns)
        : m_tile_rows(tile_rows),
          m_tile_columns(tile_columns),
          m_down(ceil_div(product.m, tile_rows)),
          m_across(ceil_div(product.n, tile_columns)),
          m_band(ceil_div(kBandRows, tile_rows)) {
        if (static_cast<double>(m_down) * m_across * product.batch >
            std::numeric_limits<std::int32_t>::max()) {
            throw Unsupported("the product has more than 2^31 tiles");
        }
        m_count = m_down * m_across * product.batch;
    }

    [[nodiscard]] __host__ __device__ std::uint32_t count() const { return m_count; }

    [[nodiscard]] __host__ __device__ Corner corner(std::uint32_t tile) const {
        const std::uint32_t in_matrix = tile % (m_down * m_across);
        const std::uint32_t band = in_matrix / (m_band * m_across);
        const std::uint32_t in_band = in_matrix % (m_band * m_across);
        const std::uint32_t rows_left = m_down - band * m_band;
        const std::uint32_t height = rows_left < m_band ? rows_left : m_band;
        const std::uint32_t column = in_band / height;
        return {(band * m_band + in_band % height) * m_tile_rows,
                (band % 2 == 0 ? column : m_across - 1 - column) * m_tile_columns,
                tile / (m_down * m_across)};
    }

    /// The fewest of `available` teams that need no more turns than all of them would. Their turns
    /// are then all full, and tend to cover whole columns of a band, which saves reads and power.
    [[nodiscard]] std::uint32_t teams_needed(std::uint32_t available) const {
        return ceil_div(m_count, ceil_div(m_count, available));
    }

    /// The time that the busiest of `teams` takes, when each multiplies and loads at these rates.
    [[nodiscard]] double rough_cycles(const Product& product, std::uint32_t teams,
                                      double products_per_cycle, double bytes_per_cycle) const {
        const double multiplying = m_tile_rows * m_tile_columns / products_per_cycle;
        const double loading =
            (m_tile_rows + m_tile_columns) * size_of(product.type) / bytes_per_cycle;
        return static_cast<double>(ceil_div(m_count, teams)) * product.k * (multiplying + loading);
    }

private:
    static constexpr std::uint32_t kBandRows = 2048;

    std::uint32_t m_tile_rows;
    std::uint32_t m_tile_columns;
    std::uint32_t m_down;
    std::uint32_t m_across;
    std::uint32_t m_band;
    std::uint32_t m_count = 0;
};

inline std::string tile_name(const char* family, std::uint32_t rows, std::uint32_t columns) {
    return std::string(family) + ' ' + std::to_string(rows) + 'x' + std::to_string(columns);
}

}  // namespace bench4xpu::cuda::gemm

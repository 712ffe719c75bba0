// Where the sums of one piece go from registers: into C, or into a slot of partial sums.
#pragma once

#include <cstdint>
#include <type_traits>

#include "backends/cuda/kernels/gemm/elements.cuh"
#include "backends/cuda/kernels/gemm/tuned.hpp"

namespace bench4xpu::cuda::gemm {

/// The part of a tile that lies inside C, stored as `Value`.
template <Type kType, class Value>
struct Window {
    Value* first;
    std::uint32_t rows;
    std::uint32_t columns;
    std::uint32_t stride;
    bool transposed;

    template <class Sum, int kCount>
    static __device__ __forceinline__ Run<Value, kCount> values_of(const Run<Sum, kCount>& sums) {
        Run<Value, kCount> values;
        if constexpr (sizeof(Value) == 2) {
#pragma unroll
            for (int i = 0; i < kCount; ++i) {
                values.at[i] = narrow_pair<kType>(sums.at[i], 0);
            }
        } else {
            values = sums;
        }
        return values;
    }

    /// Stores those of a run of sums that are inside. `column` is a multiple of the run's length.
    template <class Sum, int kCount>
    __device__ __forceinline__ void store(std::uint32_t row, std::uint32_t column,
                                          const Run<Sum, kCount>& sums) const {
        if (row >= rows) {
            return;
        }
        const Run<Value, kCount> values = values_of(sums);
        if (kCount > 1 && !transposed && stride % kCount == 0 && column + kCount <= columns) {
            *reinterpret_cast<Run<Value, kCount>*>(first + std::uint64_t{row} * stride + column) =
                values;
            return;
        }
        const std::uint64_t across = transposed ? stride : 1;
        Value* to = first + row * std::uint64_t{transposed ? 1 : stride} + column * across;
#pragma unroll
        for (int i = 0; i < kCount; ++i) {
            if (column + i < columns) {
                to[i * across] = values.at[i];
            }
        }
    }
};

template <Type kType>
__device__ __forceinline__ auto result_window(const Work& work, Corner corner) {
    using Result = typename Elements<kType>::Result;
    const Product& product = work.product;
    const std::uint64_t row = product.transposed
                                  ? std::uint64_t{corner.matrix} * product.n + corner.column
                                  : std::uint64_t{corner.matrix} * product.m + corner.row;
    return Window<kType, Result>{static_cast<Result*>(product.c) + row * product.c_stride +
                                     (product.transposed ? corner.row : corner.column),
                                 product.m - corner.row, product.n - corner.column,
                                 product.c_stride, product.transposed};
}

template <Type kType>
__device__ __forceinline__ auto partial_window(const Work& work, Corner corner,
                                               std::uint32_t slot) {
    using Sum = typename Elements<kType>::Sum;
    const Product& product = work.product;
    const Tiling& tiling = work.tiling;
    return Window<kType, Sum>{
        static_cast<Sum*>(work.partial_sums) + slot * tiling.rows() * tiling.columns(),
        product.m - corner.row, product.n - corner.column,
        product.transposed ? tiling.rows() : tiling.columns(), product.transposed};
}

/// Calls `store` with the window of a piece.
template <Type kType, class Store>
__device__ __forceinline__ void store_piece(const Work& work, const Piece& piece, Corner corner,
                                            const Store& store) {
    const bool whole = piece.slot == Piece::kWhole;
    if constexpr (!Elements<kType>::kHalf) {
        store(whole ? result_window<kType>(work, corner)
                    : partial_window<kType>(work, corner, piece.slot));
    } else if (whole) {
        store(result_window<kType>(work, corner));
    } else {
        store(partial_window<kType>(work, corner, piece.slot));
    }
}

/// Lets the kernel that adds up partial sums be launched. It still waits for this one to end.
__device__ __forceinline__ void admit_next_kernel() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

}  // namespace bench4xpu::cuda::gemm

// The three families of tuned GEMM kernels.
#pragma once

#include <cstdint>

#include "backends/cuda/kernels/gemm/product.hpp"
#include "backends/cuda/kernels/gemm/search.hpp"

namespace bench4xpu::cuda::gemm {

/// The build of this module that the driver chose for the card, which may be newer.
struct Instructions {
    int architecture = 0;  ///< such as 80
    bool wgmma = false;
};

Instructions loaded_instructions();

/// The persistent groups that share a product's tiles.
struct Team {
    const Device* device = nullptr;
    std::uint32_t groups = 1;
    Instructions instructions;
};

/// Each adds those of its kernels that can take this type, shape and card.
void add_wgmma_kernels(Candidates& into, const Product& product, const Team& team);
void add_mma_kernels(Candidates& into, const Product& product, const Team& team);
void add_fma_kernels(Candidates& into, const Product& product, const Team& team);

/// The kernels of all three, which are the search's to choose from.
Candidates tuned_kernels(const Device& device, const Product& product, std::uint32_t groups);

}  // namespace bench4xpu::cuda::gemm

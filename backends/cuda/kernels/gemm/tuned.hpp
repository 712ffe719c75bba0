// The families of tuned GEMM kernels, and what they have in common.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "backends/cuda/kernels/gemm/product.hpp"
#include "backends/cuda/kernels/gemm/schedule.hpp"
#include "backends/cuda/kernels/gemm/search.hpp"

namespace bench4xpu::cuda::gemm {

/// The build of this module that the driver chose for the card, which may be newer.
struct Instructions {
    int architecture = 0;  ///< such as 80
    bool wgmma = false;
};

Instructions loaded_instructions();

/// The persistent groups that share a product, and their working memory.
struct Workers {
    Device* device = nullptr;
    std::uint32_t groups = 1;
    Instructions instructions;
    std::shared_ptr<Memory> partial_sums;
};

/// What every kernel is launched with.
struct Work {
    Product product;
    Tiling tiling;
    Schedule schedule;
    void* partial_sums;  ///< a tile's worth in each slot, in the order of C
};

/// How a kernel cuts up a product, and roughly how fast one of its teams is.
struct TileKind {
    std::string name;
    std::uint32_t rows;
    std::uint32_t columns;
    std::uint32_t depth;  ///< of a slab, in elements
    double products_per_cycle;
    double bytes_per_cycle;
    std::uint32_t team_groups = 1;
    std::uint32_t group_teams = 1;  ///< only one of these two is above 1
};

std::string tile_name(const char* family, std::uint32_t rows, std::uint32_t columns);

/// Adds a kernel once for each schedule that is worth trying.
void add_schedules(Candidates& into, const Product& product, const Workers& workers,
                   const TileKind& kind, const std::function<void(const Work&)>& launch);

/// Enqueues the kernel that adds up the split tiles and stores them in C.
void sum_partials(const Work& work, const Workers& workers);

/// Each adds those of its kernels that can take this type, shape and card.
void add_wgmma_kernels(Candidates& into, const Product& product, const Workers& workers);
void add_mma_kernels(Candidates& into, const Product& product, const Workers& workers);
void add_fma_kernels(Candidates& into, const Product& product, const Workers& workers);
void add_dot_kernels(Candidates& into, const Product& product, const Workers& workers);
void add_gemv_kernels(Candidates& into, const Product& product, const Workers& workers);

/// The wgmma kernels behind a copy that aligns the operands' rows, in at most `scratch_bytes`.
void add_padded_kernels(Candidates& into, const Product& product, const Workers& workers,
                        std::uint64_t scratch_bytes = std::uint64_t{192} << 20U);

Workers workers_on(Device& device, std::uint32_t groups);

/// The kernels of all families, which are the search's to choose from.
Candidates tuned_kernels(const Product& product, const Workers& workers);

/// The same for fp32 as three fp16 products, on Hopper. `scratch` has room for the split operands.
Candidates split_kernels(const Product& product, const Workers& workers, void* scratch);

}  // namespace bench4xpu::cuda::gemm

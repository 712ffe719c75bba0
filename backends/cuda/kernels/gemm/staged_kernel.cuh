// The loop shared by the GEMM kernels that run on any card. Slabs of k go from global memory to a
// ring in shared memory, and from there a step at a time to registers, each move ahead of its use.
// The ring runs on from one tile into the next. An `Engine` supplies the layouts and the
// arithmetic.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "backends/cuda/kernels/gemm/window.cuh"
#include "backends/cuda/kernels/grid.hpp"

namespace bench4xpu::cuda::gemm {

inline constexpr int kStagedThreads = 256;

/// The teams of a group, each with its own tiles, ring and barrier. Small ones keep many sums for
/// each thread on a small tile, and where k is short one multiplies while another stores.
template <int kTeamCount = 1, int kTeamThreads = kStagedThreads>
struct Teams {
    static constexpr int kCount = kTeamCount;
    static constexpr int kThreads = kTeamThreads;  ///< of each

    static __device__ __forceinline__ std::uint32_t thread() {
        return kCount == 1 ? threadIdx.x : threadIdx.x % kThreads;
    }
    static __device__ __forceinline__ std::uint32_t in_group() {
        return kCount == 1 ? 0 : threadIdx.x / kThreads;
    }
    static __device__ __forceinline__ std::uint32_t index() {
        return in_group() * gridDim.x + blockIdx.x;
    }
    static __device__ __forceinline__ void sync() {
        if constexpr (kCount == 1) {
            __syncthreads();
        } else {
            asm volatile("bar.sync %0, %1;" ::"r"(in_group()), "n"(kThreads) : "memory");
        }
    }
};

/// Turing has 64 KiB of shared memory, and no asynchronous copy that a longer ring could hide.
constexpr __host__ __device__ int ring_stages(int architecture) {
    return architecture >= 80 ? 4 : 2;
}

/// Copies one value to shared memory, or zeros if it is not `inside`, by the next `await_copies`.
template <class Value>
__device__ __forceinline__ void copy_async(Value* to, const Value* from, bool inside) {
#if __CUDA_ARCH__ >= 800
    if constexpr (sizeof(Value) == 16) {
        asm volatile(
            "cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(shared_address(to)),
            "l"(from), "r"(inside ? 16 : 0));
    } else if constexpr (sizeof(Value) >= 4) {
        asm volatile(
            "cp.async.ca.shared.global.L2::128B [%0], [%1], %2, %3;" ::"r"(shared_address(to)),
            "l"(from), "n"(sizeof(Value)), "r"(inside ? int{sizeof(Value)} : 0));
    } else
#endif
    {
        *to = inside ? *from : Value{};
    }
}

/// The same for 16 bytes under a cache policy, from Ampere on.
template <class Value>
__device__ __forceinline__ void copy_async(Value* to, const Value* from, bool inside,
                                           std::uint64_t policy) {
    asm volatile("cp.async.cg.shared.global.L2::cache_hint.L2::256B [%0], [%1], 16, %2, %3;" ::"r"(
                     shared_address(to)),
                 "l"(from), "r"(inside ? 16 : 0), "l"(policy));
}

__device__ __forceinline__ void commit_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

/// Returns when the whole team's copies have landed, but for the last kPending commits.
template <class Engine, int kPending>
__device__ __forceinline__ void await_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(kPending) : "memory");
#endif
    Engine::Team::sync();
}

/// Row `block + row` of a tile's kRows rows of A followed by its rows of B. Past an operand's edge
/// it is the last row again, whose results are never stored.
template <class Operand, int kRows>
__device__ __forceinline__ const Operand* operand_row(const Product& product, Corner corner,
                                                      int block, std::uint32_t row) {
    const bool of_a = block < kRows;
    const std::uint32_t rows = of_a ? product.m : product.n;
    row += of_a ? corner.row + block : corner.column + block - kRows;
    return static_cast<const Operand*>(of_a ? product.a : product.b) +
           (std::uint64_t{corner.matrix} * rows + min(row, rows - 1)) * product.k;
}

/// Walks through the slabs of all of a team's pieces, some way ahead of the arithmetic.
template <class Engine>
struct Fetcher {
    std::uint32_t turn = 0;
    std::uint32_t k = 0;
    std::uint32_t slabs_left = 1;

    /// Past the last piece it stays beyond k's end, where a copy reads nothing.
    __device__ __forceinline__ void advance(Engine& engine, const Work& work) {
        k += Engine::kDepth;
        if (--slabs_left == 0) {
            const Piece piece = work.schedule.piece(Engine::Team::index(), turn++);
            slabs_left = piece.slabs;
            k = piece.slabs == 0 ? work.product.k : piece.first_slab * Engine::kDepth;
            if (piece.slabs != 0) {
                engine.aim(work.tiling.corner(piece.tile), k);
            }
        }
    }
};

template <class Engine, int kStages>
__device__ __forceinline__ void multiply_pieces(const Work& work, typename Engine::Slab* ring) {
    Engine engine(work.product);
    Fetcher<Engine> fetcher;
#pragma unroll 1
    for (int stage = 0; stage < kStages - 1; ++stage) {
        fetcher.advance(engine, work);
#pragma unroll
        for (int step = 0; step < Engine::kSteps; ++step) {
            engine.fetch(ring[stage], fetcher.k, step);
        }
        commit_copies();
    }
    await_copies<Engine, kStages - 2>();

    typename Engine::Fragments fragments[2];
    engine.read(fragments[0], ring[0], 0);
    int reading = 0;
    int filling = kStages - 1;
    for (std::uint32_t turn = 0;; ++turn) {
        std::uint32_t slabs = work.schedule.piece(Engine::Team::index(), turn).slabs;
        if (slabs == 0) {
            break;
        }
        typename Engine::Sums sums = {};
#pragma unroll 1
        do {
            fetcher.advance(engine, work);
#pragma unroll
            for (int step = 0; step < Engine::kSteps; ++step) {
                engine.fetch(ring[filling], fetcher.k, step);
                if (step == Engine::kSteps - 1) {
                    commit_copies();
                    await_copies<Engine, kStages - 2>();
                    filling = reading;
                    reading = (reading + 1) % kStages;
                }
                engine.read(fragments[(step + 1) % 2], ring[reading], (step + 1) % Engine::kSteps);
                Engine::multiply(sums, fragments[step % 2]);
            }
        } while (--slabs != 0);
        const Piece piece = work.schedule.piece(Engine::Team::index(), turn);
        store_piece<Engine::kType>(work, piece, work.tiling.corner(piece.tile),
                                   [&](const auto& window) { engine.store(sums, window); });
    }
    await_copies<Engine, 0>();
}

template <class Engine>
__global__ void __launch_bounds__(Engine::Team::kCount* Engine::Team::kThreads, 1)
    staged_gemm(const __grid_constant__ Work work) {
    static_assert(
        Engine::kDepth % Engine::kSteps == 0 && Engine::kSteps % 2 == 0,
        "a slab is an even number of whole steps, since two sets of fragments take turns");
#if defined(__CUDA_ARCH__)
    extern __shared__ __align__(128) char staged_shared[];
    if constexpr (Engine::runs_on(__CUDA_ARCH__ / 10)) {
        admit_next_kernel();
        using Team = typename Engine::Team;
        constexpr int kStages = ring_stages(__CUDA_ARCH__ / 10);
        auto* rings = reinterpret_cast<typename Engine::Slab*>(staged_shared);
        if (Team::kCount == 1 || Team::index() < work.schedule.teams()) {
            multiply_pieces<Engine, kStages>(work, rings + Team::in_group() * kStages);
        }
    }
#endif
}

template <class Engine>
void add_staged_kernel(Candidates& into, const Product& product, const Workers& workers) {
    constexpr int kTeams = Engine::Team::kCount;
    const int architecture = workers.instructions.architecture;
    const Grid grid{.function = reinterpret_cast<const void*>(staged_gemm<Engine>),
                    .threads = kTeams * Engine::Team::kThreads,
                    .shared_bytes = static_cast<std::uint32_t>(kTeams * ring_stages(architecture) *
                                                               sizeof(typename Engine::Slab))};
    if (product.type != Engine::kType || !Engine::runs_on(architecture) ||
        grid.shared_bytes > workers.device->properties.sharedMemPerBlockOptin) {
        return;
    }
    grid.allow_shared_bytes();
    const bool copies_at_once =
        product.k * size_of(product.type) % 16 == 0 || size_of(product.type) >= 4;
    TileKind kind{.name = tile_name(Engine::kFamily, Engine::kRows, Engine::kColumns),
                  .rows = Engine::kRows,
                  .columns = Engine::kColumns,
                  .depth = Engine::kDepth,
                  .products_per_cycle = Engine::kProductsPerCycle,
                  .bytes_per_cycle = copies_at_once ? 64.0 : 12.0,
                  .group_teams = kTeams};
    if (kTeams > 1) {
        kind.name +=
            " in " + std::to_string(kTeams) + " teams of " + std::to_string(Engine::Team::kThreads);
    }
    add_schedules(
        into, product, workers, kind,
        [grid, groups = workers.groups, device = workers.device](const Work& work) {
            grid.with_groups(std::min(work.schedule.teams(), groups)).launch(device->stream, work);
        });
}

/// Adds those of the engines that are made for this product's type and this card.
template <class... Engines>
void add_staged_kernels(Candidates& into, const Product& product, const Workers& workers) {
    (add_staged_kernel<Engines>(into, product, workers), ...);
}

}  // namespace bench4xpu::cuda::gemm

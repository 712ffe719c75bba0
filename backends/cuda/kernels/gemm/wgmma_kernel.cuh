// Hopper's GEMM. A tile is 64 rows per consumer warpgroup x kColumns, in slabs of 128 bytes of k.
// One producer thread keeps a ring of slabs full through the copy engine, across tile boundaries.
// The limit is the tensor cores, and on long runs the power that they draw, so:
// - two groups can work as a pair on tiles one above the other, each loading half of B for both;
// - 16-bit results wait in spare registers and leave during the next tile's first slabs.
#pragma once

#include <cstdint>

#include "backends/cuda/kernels/gemm/elements.cuh"
#include "backends/cuda/kernels/gemm/tiling.hpp"
#include "backends/cuda/kernels/gemm/tma.cuh"
#include "backends/cuda/kernels/gemm/wgmma.cuh"
#include "backends/cuda/kernels/gemm/wgmma_output.cuh"

namespace bench4xpu::cuda::gemm {

struct WgmmaArguments {
    CUtensorMap a;
    CUtensorMap b;
    Output output;
    Tiling tiling;  ///< of a pair's tiles, where groups are paired
    std::uint32_t slabs;
    std::uint32_t paired;  ///< 0 or 1
};

template <Type kElement, int kConsumerCount, int kColumnCount, int kStageCount>
struct WgmmaTile {
    static constexpr Type kType = kElement;
    static constexpr int kConsumers = kConsumerCount;
    static constexpr int kRows = kConsumers * kWarpgroupRows;
    static constexpr int kColumns = kColumnCount;
    static constexpr int kStages = kStageCount;
    static constexpr int kThreads = (kConsumers + 1) * 128;

    // Shared memory holds the ring, then each consumer's chunk buffers, then the barriers.
    static constexpr int kStageBytes = (kRows + kColumns) * kRowBytes;
    static constexpr int kStaging = kStages * kStageBytes;
    static constexpr int kBuffers = kStaging + 2 * kConsumers * kChunkBytes <= 226 * 1024 ? 2 : 1;
    static constexpr int kBarriers = kStaging + kBuffers * kConsumers * kChunkBytes;
    static constexpr int kSharedBytes = kBarriers + kStages * 16;
};

/// One thread's place in the ring of slabs.
template <class Tile>
struct Ring {
    std::uint32_t shared;
    std::uint32_t stage = 0;
    std::uint32_t lap = 0;  ///< its parity

    __device__ std::uint32_t a() const { return shared + stage * Tile::kStageBytes; }
    __device__ std::uint32_t b() const { return a() + Tile::kRows * kRowBytes; }
    __device__ std::uint32_t filled() const { return shared + Tile::kBarriers + stage * 16; }
    __device__ std::uint32_t drained() const { return filled() + 8; }

    __device__ void advance() {
        if (++stage == Tile::kStages) {
            stage = 0;
            lap ^= 1;
        }
    }
};

template <class Tile>
__device__ __forceinline__ void produce(const WgmmaArguments& arguments, Ring<Tile> ring) {
    const std::uint32_t paired = arguments.paired;
    const std::uint32_t rank = blockIdx.x & paired;
    bool backwards = false;  // a tile starts at the end of k that the last one left in L2
    for (std::uint32_t tile = blockIdx.x >> paired; tile < arguments.tiling.count();
         tile += gridDim.x >> paired, backwards = !backwards) {
        const Corner corner = arguments.tiling.corner(tile);
#pragma unroll 1
        for (std::uint32_t slab = 0; slab < arguments.slabs; ++slab, ring.advance()) {
            const std::uint32_t k = (backwards ? arguments.slabs - 1 - slab : slab) *
                                    (kRowBytes / Elements<Tile::kType>::kBytes);
            const std::uint32_t half = rank * Tile::kColumns / 2;
            const Box a{k, corner.row + rank * Tile::kRows, corner.matrix};
            const Box b{k, corner.column + half, corner.matrix};
            barrier_wait(ring.drained(), ring.lap ^ 1);
            barrier_expect(ring.filled(), Tile::kStageBytes);
            tma_load(ring.a(), arguments.a, a, ring.filled());
            if (paired != 0) {
                tma_load_for_pair(ring.b() + half * kRowBytes, arguments.b, b, ring.filled());
            } else {
                tma_load(ring.b(), arguments.b, b, ring.filled());
            }
        }
    }
    // A group must not exit while its partner can still arrive at its barriers.
#pragma unroll 1
    for (int stage = 0; paired != 0 && stage < Tile::kStages; ++stage, ring.advance()) {
        barrier_wait(ring.drained(), ring.lap ^ 1);
    }
}

/// Hands a stage back to the producers that fill it.
__device__ __forceinline__ void release(std::uint32_t drained, bool paired) {
    const std::uint32_t lane = threadIdx.x % 32;
    if (paired && lane < 2) {
        barrier_arrive_in(drained, lane);
    } else if (lane == 0) {
        barrier_arrive(drained);
    }
}

template <class Tile>
__device__ __forceinline__ void consume(const WgmmaArguments& arguments, Ring<Tile> ring,
                                        std::uint32_t warpgroup) {
    constexpr bool kHalf = Elements<Tile::kType>::kHalf;
    constexpr int kChunks = ChunkWriter<Tile>::kChunks;
    const std::uint32_t paired = arguments.paired;
    ChunkWriter<Tile> writer(arguments.output, ring.shared, warpgroup);
    std::uint32_t sums[Tile::kColumns / 2] = {};
    typename ChunkWriter<Tile>::Registers results;
    Corner corner{};
    int chunk = kChunks;  // the next of `results` to write

    // The launch has no more groups than tiles.
    std::uint32_t tile = blockIdx.x >> paired;
    for (bool more = true; more;) {
        std::uint32_t previous = 0;
        std::uint32_t slab = 0;
        pin(sums);
#pragma unroll 1
        do {
            const std::uint64_t a = wgmma_operand(ring.a() + warpgroup * kChunkBytes);
            const std::uint64_t b = wgmma_operand(ring.b());
            barrier_wait(ring.filled(), ring.lap);
            wgmma_begin();
#pragma unroll
            for (int step = 0; step < 4; ++step) {
                wgmma<Tile::kType>(sums, a + 2 * step, b + 2 * step, step > 0 || slab > 0);
            }
            wgmma_commit();
            wgmma_wait_for_previous();
            if (slab > 0) {
                release(previous, paired != 0);
            }
            if (kHalf && chunk < kChunks) {
                writer.write(results, chunk++, corner, false);
            }
            previous = ring.drained();
            ring.advance();
        } while (++slab < arguments.slabs);

        corner = arguments.tiling.corner(tile);
        corner.row += (blockIdx.x & paired) * Tile::kRows + warpgroup * kWarpgroupRows;
        tile += gridDim.x >> paired;
        more = tile < arguments.tiling.count();
        wgmma_wait_for_all();
        pin(sums);
        release(previous, paired != 0);
#pragma unroll
        for (int i = 0; i < kChunks * 16; ++i) {
            if constexpr (kHalf) {
                results[i] = narrow_pair<Tile::kType>(__uint_as_float(sums[2 * i]),
                                                      __uint_as_float(sums[2 * i + 1]));
            } else {
                results[i] = sums[i];
            }
        }
        // Each of the next tile's slabs takes one chunk along; the others leave now.
        const int later = kHalf && more ? arguments.slabs : 0;
#pragma unroll 1
        for (chunk = 0; chunk < kChunks - later; ++chunk) {
            writer.write(results, chunk, corner, !more);
        }
    }
    writer.finish();
}

template <class Tile>
__global__ void __launch_bounds__(Tile::kThreads, 1)
    wgmma_gemm(const __grid_constant__ WgmmaArguments arguments) {
#if defined(__CUDA_ARCH_FEAT_SM90_ALL)
    extern __shared__ __align__(1024) char wgmma_shared[];
    const Ring<Tile> ring{shared_address(wgmma_shared)};
    // The shuffle tells the compiler that a warp agrees, which keeps descriptors in uniform
    // registers.
    const std::uint32_t warpgroup = __shfl_sync(~0U, threadIdx.x / 128, 0);

    const bool producer = threadIdx.x == Tile::kConsumers * 128;
    if (threadIdx.x == 0) {
        tma_prefetch(arguments.a);
        tma_prefetch(arguments.b);
    } else if (producer) {
#pragma unroll
        for (std::uint32_t stage = 0; stage < Tile::kStages; ++stage) {
            const Ring<Tile> place{ring.shared, stage};
            barrier_create(place.filled(), 1);
            barrier_create(place.drained(), Tile::kConsumers * 4 << arguments.paired);
        }
        publish_barriers();
    } else if (threadIdx.x == 32 && arguments.output.mapped) {
        tma_prefetch(arguments.output.map);
    }
    if (arguments.paired != 0) {
        sync_pair();
    } else {
        __syncthreads();
    }

    // Two consumers of a wide tile need more than an even share of the registers.
    constexpr bool kLend = Tile::kConsumers > 1 && Tile::kColumns > 128;
    if (warpgroup == Tile::kConsumers) {
        if constexpr (kLend) {
            asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
        }
        if (producer) {
            produce(arguments, ring);
        }
    } else {
        if constexpr (kLend) {
            asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
        }
        consume(arguments, ring, warpgroup);
    }
#endif
}

}  // namespace bench4xpu::cuda::gemm

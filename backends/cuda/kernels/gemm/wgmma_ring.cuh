// What feeds Hopper's GEMM: a tile's ring of slabs in shared memory, and the producer that fills
// it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "backends/cuda/kernels/gemm/tma.cuh"
#include "backends/cuda/kernels/gemm/wgmma.cuh"
#include "backends/cuda/kernels/gemm/wgmma_output.cuh"
#include "backends/cuda/kernels/gemm/window.cuh"

namespace bench4xpu::cuda::gemm {

struct WgmmaArguments {
    CUtensorMap a;
    CUtensorMap b;
    Output output;
    std::uint32_t paired;  ///< 0 or 1
    bool a_once;           ///< for `cache_policy`
    bool b_once;
    Work work;  ///< its tiles are a pair's, where groups are paired
};

template <Type kElement, int kConsumerCount, int kColumnCount>
struct WgmmaTile {
    static constexpr Type kType = kElement;
    static constexpr int kConsumers = kConsumerCount;
    static constexpr int kRows = kConsumers * kWarpgroupRows;
    static constexpr int kColumns = kColumnCount;
    static constexpr int kThreads = (kConsumers + 1) * 128;

    /// Tensor cores truncate their sums, those of fp8 to some 14 bits. Where that is too coarse,
    /// they sum one slab at a time, and the fp32 units add up the slabs.
    static constexpr bool kPromotes = kType == Type::Fp8 || kType == Type::Fp32;
    /// Where registers allow it, fp8's slabs go in twos, and the second runs while the first is
    /// added.
    static constexpr bool kInTwos = kType == Type::Fp8 && kColumns <= 144;
    /// The widest tile reads least from shared memory, but leaves registers for only half a slab's
    /// sums.
    static constexpr bool kInHalves = kType == Type::Fp8 && kColumns == 256;
    /// Results leave in chunks through the copy engine, or else straight from registers.
    static constexpr bool kChunked = kColumns >= 64;

    // Shared memory holds the ring, then each consumer's chunk buffers, then the barriers.
    static constexpr int kStageBytes = (kRows + kColumns) * kRowBytes;
    static constexpr int kRoom = 226 * 1024;
    static constexpr int kBufferBytes = kConsumers * kChunkBytes;
    /// A second buffer is worth more than a sixth stage, or a seventh where slabs go in twos.
    static constexpr int kStages =
        std::clamp((kRoom - 2 * kBufferBytes) / kStageBytes,
                   std::min((kRoom - kBufferBytes) / kStageBytes, kType == Type::Fp8 ? 6 : 5), 16);
    static constexpr int kStaging = kStages * kStageBytes;
    static constexpr int kBuffers = std::min((kRoom - kStaging) / kBufferBytes, 4);
    static constexpr int kBarriers = kStaging + kChunked * kBuffers * kBufferBytes;
    static constexpr int kSharedBytes = kBarriers + kStages * 16;

    /// The bits of one thread's floats or integers.
    using Sums = std::uint32_t[kColumns / 2];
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

__device__ __forceinline__ Piece piece_at(const WgmmaArguments& arguments, std::uint32_t turn) {
    return arguments.work.schedule.piece(blockIdx.x >> arguments.paired, turn);
}

template <class Tile>
__device__ __forceinline__ void produce(const WgmmaArguments& arguments, Ring<Tile> ring,
                                        Piece piece, Corner corner) {
    const std::uint32_t paired = arguments.paired;
    const std::uint32_t rank = blockIdx.x & paired;
    const std::uint64_t a_policy = cache_policy(arguments.a_once);
    const std::uint64_t b_policy = cache_policy(arguments.b_once);
    for (std::uint32_t turn = 0; piece.slabs != 0;
         piece = piece_at(arguments, ++turn), corner = arguments.work.tiling.corner(piece.tile)) {
        const bool backwards = turn % 2 != 0;  // from the end of k that the last tile left in L2
#pragma unroll 1
        for (std::uint32_t slab = 0; slab < piece.slabs; ++slab, ring.advance()) {
            const std::uint32_t k =
                (piece.first_slab + (backwards ? piece.slabs - 1 - slab : slab)) *
                (kRowBytes / Elements<Tile::kType>::kBytes);
            const std::uint32_t half = rank * Tile::kColumns / 2;
            const Box a{k, corner.row + rank * Tile::kRows, corner.matrix};
            const Box b{k, corner.column + half, corner.matrix};
            barrier_wait(ring.drained(), ring.lap ^ 1);
            barrier_expect(ring.filled(), Tile::kStageBytes);
            tma_load(ring.a(), arguments.a, a, ring.filled(), a_policy);
            if (paired != 0) {
                tma_load_for_pair(ring.b() + half * kRowBytes, arguments.b, b, ring.filled(),
                                  b_policy);
            } else {
                tma_load(ring.b(), arguments.b, b, ring.filled(), b_policy);
            }
        }
    }
    // A group must not exit while its partner can still arrive at its barriers.
#pragma unroll 1
    for (int stage = 0; paired != 0 && stage < Tile::kStages; ++stage, ring.advance()) {
        barrier_wait(ring.drained(), ring.lap ^ 1);
    }
}

}  // namespace bench4xpu::cuda::gemm

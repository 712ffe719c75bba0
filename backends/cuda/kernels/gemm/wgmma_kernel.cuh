// Hopper's GEMM. A tile is 64 rows per consumer warpgroup x kColumns, in slabs of 128 bytes of k.
// One producer thread keeps a ring of slabs full through the copy engine, across tile boundaries.
// The limit is the tensor cores, and on long runs the power that they draw, so:
// - two groups can work as a pair on tiles one above the other, each loading half of B for both;
// - 16-bit results wait in spare registers and leave during the next tile's first slabs.
// For fp32, the operands are halves as split_fp32.cu leaves them.
#pragma once

#include <cstdint>

#include "backends/cuda/kernels/gemm/tma.cuh"
#include "backends/cuda/kernels/gemm/wgmma.cuh"
#include "backends/cuda/kernels/gemm/wgmma_output.cuh"
#include "backends/cuda/kernels/gemm/wgmma_ring.cuh"
#include "backends/cuda/kernels/gemm/window.cuh"

namespace bench4xpu::cuda::gemm {

/// One warpgroup, which multiplies 64 rows of each of its group's pieces.
template <class Tile>
class Consumer {
    static constexpr Type kType = Tile::kType;
    using Sums = typename Tile::Sums;
    using HalfSums = std::uint32_t[Tile::kColumns / 4];
    using Writer = ChunkWriter<Tile>;
    static constexpr bool kDefers = Tile::kChunked && Elements<kType>::kHalf && !Tile::kPromotes;
    static constexpr bool kAlternates = Tile::kInTwos && Tile::kConsumers == 2;

public:
    __device__ __forceinline__ Consumer(const WgmmaArguments& arguments, Ring<Tile> ring,
                                        std::uint32_t warpgroup)
        : m_arguments(arguments),
          m_ring(ring),
          m_warpgroup(warpgroup),
          m_writer(arguments.output, ring.shared, warpgroup) {}

    /// The launch has no team without a piece.
    __device__ __forceinline__ void run(Piece piece) {
        Sums sums = {};
        std::uint32_t turn = 0;
        if (m_warpgroup == 1) {
            pass_tensor_cores();
        }
        do {
            [[maybe_unused]] std::uint32_t last_stage = 0;
            if constexpr (Tile::kInHalves) {
                multiply_in_halves(sums, piece.slabs);
            } else if constexpr (Tile::kPromotes) {
                multiply_and_promote(sums, piece.slabs);
            } else {
                last_stage = multiply(sums, piece.slabs);
            }
            const Corner corner = m_arguments.work.tiling.corner(piece.tile);
            const Piece next = piece_at(m_arguments, ++turn);
            if constexpr (!Tile::kPromotes) {
                wgmma_wait<0>();
                pin(sums);
                release(last_stage);
            }
            if constexpr (kType == Type::Fp32) {
                restore_scale(sums, corner);
            }
            const auto store = [&](const auto& window) { store_directly(sums, window); };
            if constexpr (!Tile::kChunked) {
                store_piece<kType>(m_arguments.work, piece, corner, store);
            } else if (piece.slot == Piece::kWhole) {
                store_in_chunks(sums, corner, next.slabs);
            } else {
                store(partial_window<kType>(m_arguments.work, corner, piece.slot));
                if constexpr (Tile::kInHalves) {
#pragma unroll
                    for (std::uint32_t& bits : m_results) {
                        bits = 0;  // or they would stay live through every slab
                    }
                }
            }
            piece = next;
        } while (piece.slabs != 0);
        if (m_warpgroup == 0) {
            await_tensor_cores();
        }
        m_writer.finish();
    }

private:
    __device__ __forceinline__ std::uint32_t first_row() const {
        return (blockIdx.x & m_arguments.paired) * Tile::kRows + m_warpgroup * kWarpgroupRows;
    }

    /// Hands a stage back to the producers that fill it.
    __device__ __forceinline__ void release(std::uint32_t drained) const {
        const std::uint32_t lane = threadIdx.x % 32;
        if (m_arguments.paired != 0 && lane < 2) {
            barrier_arrive_in(drained, lane);
        } else if (lane == 0) {
            barrier_arrive(drained);
        }
    }

    /// The warpgroups alternate, so that each adds while the other multiplies. Left to themselves
    /// they overlap less, and lose 3%. Barriers 1 and 2 are those of `sync_warpgroup`.
    __device__ __forceinline__ void await_tensor_cores() const {
        if constexpr (kAlternates) {
            asm volatile("bar.sync %0, 256;" ::"r"(3 + m_warpgroup) : "memory");
        }
    }

    __device__ __forceinline__ void pass_tensor_cores() const {
        if constexpr (kAlternates) {
            asm volatile("bar.arrive %0, 256;" ::"r"(4 - m_warpgroup) : "memory");
        }
    }

    /// Starts the products of the ring's next slab, and returns the barrier that releases it.
    /// `first` and `last` say where it stands among the slabs that are started together.
    __device__ __forceinline__ std::uint32_t start_slab(Sums& sums, bool keep, bool first = true,
                                                        bool last = true) {
        const std::uint64_t a = wgmma_operand(m_ring.a() + m_warpgroup * kChunkBytes);
        const std::uint64_t b = wgmma_operand(m_ring.b());
        barrier_wait(m_ring.filled(), m_ring.lap);
        if (first) {
            await_tensor_cores();
        }
        wgmma_begin();
        if constexpr (kType == Type::Fp32) {
            // The small terms go first, while the sums are small and truncation costs nothing.
#pragma unroll
            for (int step = 0; step < 6; ++step) {
                wgmma<Type::Fp16>(sums, a + step % 2 * 2 + (step / 2 == 0 ? 4 : 0),
                                  b + step % 2 * 2 + (step / 2 == 1 ? 4 : 0), step > 0 || keep);
            }
        } else {
#pragma unroll
            for (int step = 0; step < 4; ++step) {
                wgmma<kType>(sums, a + 2 * step, b + 2 * step, step > 0 || keep);
            }
        }
        wgmma_commit();
        if (last) {
            pass_tensor_cores();
        }
        const std::uint32_t drained = m_ring.drained();
        m_ring.advance();
        return drained;
    }

    /// The last slab is left running, and its barrier is returned.
    __device__ __forceinline__ std::uint32_t multiply(Sums& sums, std::uint32_t slabs) {
        std::uint32_t previous = 0;
        std::uint32_t slab = 0;
        pin(sums);
#pragma unroll 1
        do {
            const std::uint32_t drained = start_slab(sums, slab > 0);
            wgmma_wait<1>();
            if (slab > 0) {
                release(previous);
            }
            if constexpr (kDefers) {
                if (m_chunk < Writer::kChunks) {
                    m_writer.write(m_results, m_chunk++, m_corner, false);
                }
            }
            previous = drained;
        } while (++slab < slabs);
        return previous;
    }

    /// Adds one slab's sums once they are complete, while kRunning later slabs go on.
    template <int kRunning>
    __device__ __forceinline__ void promote(Sums& sums, Sums& part, std::uint32_t drained) const {
        wgmma_wait<kRunning>();
        pin(part);
        release(drained);
#pragma unroll
        for (int i = 0; i < Tile::kColumns / 2; ++i) {
            sums[i] = __float_as_uint(__uint_as_float(sums[i]) + __uint_as_float(part[i]));
        }
        pin(sums);
    }

    /// ptxas serialises any overlap that is longer than two slabs.
    __device__ __forceinline__ void multiply_and_promote(Sums& sums, std::uint32_t slabs) {
        Sums even;
        Sums odd;
#pragma unroll
        for (int i = 0; i < Tile::kColumns / 2; ++i) {
            sums[i] = even[i] = odd[i] = 0;
        }
        pin(even);
        if constexpr (Tile::kInTwos) {
            pin(odd);
#pragma unroll 1
            for (; slabs >= 2; slabs -= 2) {
                const std::uint32_t of_even = start_slab(even, false, true, false);
                const std::uint32_t of_odd = start_slab(odd, false, false, true);
                promote<1>(sums, even, of_even);
                promote<0>(sums, odd, of_odd);
            }
        }
#pragma unroll 1
        for (; slabs > 0; --slabs) {
            promote<0>(sums, even, start_slab(even, false));
        }
    }

    /// Multiplies and adds the ring's next slab, which has arrived, and waits for another if there
    /// are `more`. A piece's first slab has no sums yet, and so has room for the last one's
    /// results.
    template <bool kFirst>
    __device__ __forceinline__ void promote_halves(Sums& sums, HalfSums& part, bool more) {
        constexpr int kCount = Tile::kColumns / 4;
        const std::uint64_t a = wgmma_operand(m_ring.a() + m_warpgroup * kChunkBytes);
        const std::uint64_t b = wgmma_operand(m_ring.b());
        const std::uint32_t drained = m_ring.drained();
#pragma unroll
        for (int half = 0; half < 2; ++half) {
            const std::uint64_t columns = b + half * Tile::kColumns / 2 * kRowBytes / 16;
            wgmma_begin();
#pragma unroll
            for (int step = 0; step < 4; ++step) {
                wgmma<kType>(part, a + 2 * step, columns + 2 * step, step > 0);
            }
            wgmma_commit();
            if (kFirst && half == 0 && m_chunk == 0) {
#pragma unroll
                for (int chunk = 0; chunk < Writer::kChunks; ++chunk) {
                    m_writer.write(m_results, chunk, m_corner, false);
                }
                m_chunk = Writer::kChunks;
            }
            if (half == 1) {
                m_ring.advance();
                if (more) {
                    barrier_wait(m_ring.filled(), m_ring.lap);
                }
            }
            wgmma_wait<0>();
            pin(part);
            if (half == 1) {
                barrier_arrive_in_first(drained, m_arguments.paired + 1);
            }
#pragma unroll
            for (int i = 0; i < kCount; ++i) {
                std::uint32_t& sum = sums[half * kCount + i];
                sum =
                    __float_as_uint((kFirst ? 0 : __uint_as_float(sum)) + __uint_as_float(part[i]));
                asm volatile("" : "+r"(sum));
            }
        }
    }

    __device__ __forceinline__ void multiply_in_halves(Sums& sums, std::uint32_t slabs) {
        HalfSums part;
        forget(part);
        barrier_wait(m_ring.filled(), m_ring.lap);
        promote_halves<true>(sums, part, --slabs > 0);
#pragma unroll 1
        for (; slabs > 0; --slabs) {
            promote_halves<false>(sums, part, slabs > 1);
        }
    }

    /// Calls `use(i, row, column)` for sums i and i + 1, which are neighbours in a row of the tile.
    template <class Use>
    __device__ __forceinline__ void for_each_pair(const Use& use) const {
        const std::uint32_t row = first_row() + threadIdx.x % 128 / 32 * 16 + threadIdx.x % 32 / 4;
#pragma unroll
        for (int i = 0; i < Tile::kColumns / 2; i += 2) {
            use(i, row + i % 4 * 4, i / 4 * 8 + threadIdx.x % 4 * 2);
        }
    }

    __device__ __forceinline__ void restore_scale(Sums& sums, Corner corner) const {
        const Product& product = m_arguments.work.product;
        const int* of_a = product.a_exponents + std::uint64_t{corner.matrix} * product.m;
        const int* of_b = product.b_exponents + std::uint64_t{corner.matrix} * product.n;
        for_each_pair([&](int i, std::uint32_t row, std::uint32_t column) {
#pragma unroll
            for (int e = 0; e < 2; ++e) {
                const int exponent = __ldg(of_a + min(corner.row + row, product.m - 1)) +
                                     __ldg(of_b + min(corner.column + column + e, product.n - 1));
                sums[i + e] =
                    __float_as_uint(times_power_of_two(__uint_as_float(sums[i + e]), exponent));
            }
        });
    }

    template <class Window>
    __device__ __forceinline__ void store_directly(const Sums& sums, const Window& window) const {
        for_each_pair([&](int i, std::uint32_t row, std::uint32_t column) {
            Run<typename Elements<kType>::Sum, 2> pair;
            memcpy(&pair, &sums[i], sizeof pair);
            window.store(row, column, pair);
        });
    }

    /// Each of the next piece's slabs can take one chunk along, or its first slab all of them where
    /// it goes in halves. The others leave now.
    __device__ __forceinline__ void store_in_chunks(const Sums& sums, Corner corner,
                                                    std::uint32_t next_slabs) {
#pragma unroll
        for (int i = 0; i < Writer::kRegisters; ++i) {
            if constexpr (Elements<kType>::kHalf) {
                m_results[i] = narrow_pair<kType>(__uint_as_float(sums[2 * i]),
                                                  __uint_as_float(sums[2 * i + 1]));
            } else {
                m_results[i] = sums[i];
            }
        }
        m_corner = {corner.row + first_row(), corner.column, corner.matrix};
        const int later = kDefers                              ? next_slabs
                          : Tile::kInHalves && next_slabs != 0 ? Writer::kChunks
                                                               : 0;
#pragma unroll 1
        for (m_chunk = 0; m_chunk < Writer::kChunks - later; ++m_chunk) {
            m_writer.write(m_results, m_chunk, m_corner, next_slabs == 0);
        }
    }

    const WgmmaArguments& m_arguments;
    Ring<Tile> m_ring;
    std::uint32_t m_warpgroup;
    Writer m_writer;
    typename Writer::Registers m_results;
    Corner m_corner{};              ///< of m_results
    int m_chunk = Writer::kChunks;  ///< the next of them to write
};

template <class Tile>
__global__ void __launch_bounds__(Tile::kThreads, 1)
    wgmma_gemm(const __grid_constant__ WgmmaArguments arguments) {
#if defined(__CUDA_ARCH_FEAT_SM90_ALL)
    extern __shared__ __align__(1024) char wgmma_shared[];
    // A shuffle tells the compiler that a warp agrees, which keeps descriptors in uniform
    // registers.
    const std::uint32_t shared = shared_address(wgmma_shared);
    const Ring<Tile> ring{Tile::kInHalves ? __shfl_sync(~0U, shared, 0) : shared};
    const std::uint32_t warpgroup = __shfl_sync(~0U, threadIdx.x / 128, 0);

    const bool producer = threadIdx.x == Tile::kConsumers * 128;
    if (threadIdx.x == 0) {
        tma_prefetch(arguments.a);
        tma_prefetch(arguments.b);
    } else if (threadIdx.x / 32 == 1 && threadIdx.x % 32 < Tile::kStages) {
        const Ring<Tile> place{ring.shared, threadIdx.x % 32};
        barrier_create(place.filled(), 1);
        barrier_create(place.drained(), Tile::kConsumers * 4 << arguments.paired);
        publish_barriers();
    } else if (threadIdx.x == 64 && arguments.output.mapped) {
        tma_prefetch(arguments.output.map);
    }
    const Piece piece = piece_at(arguments, 0);
    const Corner corner = arguments.work.tiling.corner(piece.tile);
    if (arguments.paired != 0) {
        sync_pair();
    } else {
        __syncthreads();
    }
    admit_next_kernel();

    // Two consumers of a wide tile need more than an even share of the registers.
    constexpr bool kLend = Tile::kConsumers > 1 && Tile::kColumns > (Tile::kPromotes ? 64 : 128);
    if (warpgroup == Tile::kConsumers) {
        if constexpr (kLend) {
            asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
        }
        if (producer) {
            produce(arguments, ring, piece, corner);
        }
    } else {
        if constexpr (kLend) {
            asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
        }
        Consumer<Tile>(arguments, ring, warpgroup).run(piece);
    }
#endif
}

}  // namespace bench4xpu::cuda::gemm

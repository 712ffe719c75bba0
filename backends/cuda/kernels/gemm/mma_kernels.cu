// GEMM on the tensor cores of any card, and for rows that Hopper's copy engine cannot take.
// The 2 x 4 warps of a group split the tile, and a slab is 64 bytes of k, taken in two steps.
// The limit is the tensor cores' rate for operands in registers, about 2/3 of Hopper's peak;
// where rows are not multiples of 16 bytes, it is fetching them.
#include <cstdint>
#include <type_traits>

#include "backends/cuda/kernels/gemm/mma.cuh"
#include "backends/cuda/kernels/gemm/staged_kernel.cuh"
#include "backends/cuda/kernels/gemm/unaligned.cuh"

namespace bench4xpu::cuda::gemm {
namespace {

template <Type kElement, int kRowCount, int kColumnCount>
class MmaEngine {
    using Operand = typename Elements<kElement>::Operand;
    using Sum = typename Elements<kElement>::Sum;
    static constexpr bool kDouble = kElement == Type::Fp64;
    static constexpr int kPerVector = 16 / sizeof(Operand);
    using Vector = Run<Operand, kPerVector>;
    /// One lane's part of 16 rows x 32 bytes.
    using Block = std::conditional_t<kDouble, double[2], std::uint32_t[4]>;
    static constexpr int kBlocksDown = kRowCount / 2 / 16;
    static constexpr int kBlocksAcross = kColumnCount / 4 / 16;

public:
    using Team = Teams<>;
    static constexpr const char* kFamily = "mma";
    static constexpr Type kType = kElement;
    static constexpr int kRows = kRowCount;
    static constexpr int kColumns = kColumnCount;
    static constexpr int kDepth = 4 * kPerVector;
    static constexpr int kSteps = 2;
    static constexpr double kProductsPerCycle = kDouble ? 128 : 2048.0 / sizeof(Operand);

    static constexpr __host__ __device__ bool runs_on(int architecture) {
        return architecture >= (kType == Type::Fp16 || kType == Type::Int8 ? 75 : 80);
    }

    /// A's rows, then B's. Vectors are shuffled within a row so that no access has a bank conflict.
    struct Slab {
        Vector vectors[kRows + kColumns][4];

        __device__ __forceinline__ Vector& at(std::uint32_t row, std::uint32_t vector) {
            return vectors[row][vector ^ ((row & 2) | (row >> 2 & 1))];
        }
    };

    struct Fragments {
        Block a[kBlocksDown];
        Block b[kBlocksAcross];
    };

    using Sums = Sum[kBlocksDown][2 * kBlocksAcross][4];

    __device__ __forceinline__ explicit MmaEngine(const Product& product) : m_product(product) {}

    __device__ __forceinline__ void aim(Corner corner, std::uint32_t /*first_k*/) {
#pragma unroll
        for (int i = 0; i < kSources; ++i) {
            m_sources[i] = operand_row<Operand, kRows>(m_product, corner, i * 64, threadIdx.x / 4);
        }
    }

    __device__ __forceinline__ void fetch(Slab& slab, std::uint32_t first_k, int step) const {
        const std::uint32_t k = first_k + threadIdx.x % 4 * kPerVector;
        if (m_product.k % kPerVector == 0) {
#pragma unroll
            for (int i = step; i < kSources; i += kSteps) {
                copy_async(&destination(slab, i), reinterpret_cast<const Vector*>(m_sources[i] + k),
                           k < m_product.k);
            }
            return;
        }
#pragma unroll
        for (int i = step; i < kSources; i += kSteps) {
            Vector gathered;
            Vector& to = sizeof(Operand) < 4 ? gathered : destination(slab, i);
#pragma unroll
            for (int e = 0; e < kPerVector; ++e) {
                copy_async(&to.at[e], m_sources[i] + k + e, k + e < m_product.k);
            }
            if constexpr (sizeof(Operand) < 4) {
                destination(slab, i) = gathered;
            }
        }
    }

    __device__ __forceinline__ void read(Fragments& into, Slab& slab, int step) const {
        const std::uint32_t lane = threadIdx.x % 32;
#pragma unroll
        for (int i = 0; i < kBlocksDown; ++i) {
            read_block(into.a[i], slab, first_row() + i * 16, step, lane % 16, lane / 16);
        }
#pragma unroll
        for (int j = 0; j < kBlocksAcross; ++j) {
            read_block(into.b[j], slab, kRows + first_column() + j * 16, step,
                       lane / 16 * 8 + lane % 8, lane / 8 % 2);
        }
    }

    static __device__ __forceinline__ void multiply(Sums& sums, const Fragments& from) {
#pragma unroll
        for (int i = 0; i < kBlocksDown; ++i) {
#pragma unroll
            for (int j = 0; j < 2 * kBlocksAcross; ++j) {
                mma<kType>(sums[i][j], from.a[i], &from.b[j / 2][j % 2 * (kDouble ? 1 : 2)]);
            }
        }
    }

    template <class Window>
    static __device__ __forceinline__ void store(const Sums& sums, const Window& window) {
        const std::uint32_t row = first_row() + threadIdx.x % 32 / 4;
        const std::uint32_t column = first_column() + threadIdx.x % 4 * 2;
#pragma unroll
        for (int i = 0; i < 2 * kBlocksDown; ++i) {
#pragma unroll
            for (int j = 0; j < 2 * kBlocksAcross; ++j) {
                const Sum* pair = &sums[i / 2][j][i % 2 * 2];
                window.store(row + i * 8, column + j * 8, Run<Sum, 2>{pair[0], pair[1]});
            }
        }
    }

protected:
    static constexpr int kSources = (kRows + kColumns) / 64;

    static __device__ __forceinline__ std::uint32_t first_row() {
        return threadIdx.x / 128 * (kRows / 2);
    }
    static __device__ __forceinline__ std::uint32_t first_column() {
        return threadIdx.x / 32 % 4 * (kColumns / 4);
    }
    static __device__ __forceinline__ Vector& destination(Slab& slab, int source) {
        return (&slab.at(threadIdx.x / 4, threadIdx.x % 4))[source * 64 * 4];
    }

    /// `row` and `vector` are what this lane names to `load_blocks`, which knows no doubles.
    static __device__ __forceinline__ void read_block(Block& into, Slab& slab, std::uint32_t first,
                                                      int step, std::uint32_t row,
                                                      std::uint32_t vector) {
        if constexpr (kDouble) {
            const std::uint32_t lane = threadIdx.x % 32;
            const Vector* vectors = &slab.at(lane / 4, 2 * step + lane / 2 % 2) + first * 4;
            into[0] = vectors[0].at[lane % 2];
            into[1] = vectors[8 * 4].at[lane % 2];
        } else {
            load_blocks<kType>(into, &slab.at(row, 2 * step + vector) + first * 4);
        }
    }

    const Product& m_product;
    const Operand* m_sources[kSources] = {};
};

/// For narrow elements in unaligned rows, which no asynchronous copy takes. They are realigned in
/// registers, where each slab waits until the next is fetched.
template <Type kElement>
class RealigningEngine : public MmaEngine<kElement, 64, 256> {
    using Base = MmaEngine<kElement, 64, 256>;

public:
    using Slab = typename Base::Slab;

    /// Turing's ring is too short for the wait.
    static constexpr __host__ __device__ bool runs_on(int architecture) {
        return architecture >= 80;
    }

    using Base::Base;

    __device__ __forceinline__ void fetch(Slab& slab, std::uint32_t first_k, int step) {
        if (step != 0) {
            return;
        }
        const std::uint32_t k = first_k + threadIdx.x % 4 * (Base::kDepth / 4);
        const int left =
            min(static_cast<int>(this->m_product.k - k), 16) * Elements<kElement>::kBytes;
        Slab& last = m_waiting == nullptr ? slab : *m_waiting;
#pragma unroll
        for (int i = 0; i < Base::kSources; ++i) {
            reinterpret_cast<Words&>(Base::destination(last, i)) = m_loads[i].words();
        }
#pragma unroll
        for (int i = 0; i < Base::kSources; ++i) {
            m_loads[i] = {reinterpret_cast<const char*>(this->m_sources[i] + k), left,
                          cache_policy(false)};
        }
        m_waiting = &slab;
    }

private:
    RowLoad<false, true> m_loads[Base::kSources] = {};
    Slab* m_waiting = nullptr;
};

template <Type... kTypes>
void add_mma_tiles(Candidates& into, const Product& product, const Workers& workers) {
    add_staged_kernels<MmaEngine<kTypes, 128, kTypes == Type::Fp64 ? 128 : 256>...,
                       MmaEngine<kTypes, 64, 64>...>(into, product, workers);
}

}  // namespace

void add_mma_kernels(Candidates& into, const Product& product, const Workers& workers) {
    add_mma_tiles<Type::Fp16, Type::Bf16, Type::Tf32, Type::Int8, Type::Fp64>(into, product,
                                                                              workers);
    if (product.k * size_of(product.type) % 16 != 0) {
        add_staged_kernels<RealigningEngine<Type::Fp16>, RealigningEngine<Type::Bf16>>(
            into, product.n < product.m ? product.mirrored() : product, workers);
    }
}

}  // namespace bench4xpu::cuda::gemm

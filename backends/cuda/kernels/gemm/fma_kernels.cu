// GEMM by fused multiply-add, in true fp32 or fp64. The 16 x 16 threads of a group each hold a
// 16th of the tile's rows and columns in registers, and add one outer product per step of k.
// The limit is instruction issue: on the widest tile, 128 multiply-adds share 6 loads.
// Slabs are transposed by the copy, one element at a time, so operands need no alignment.
#include <cstdint>

#include "backends/cuda/kernels/gemm/staged_kernel.cuh"

namespace bench4xpu::cuda::gemm {
namespace {

template <Type kElement, int kRowCount, int kColumnCount, int kDepthCount>
class FmaEngine {
    using Operand = typename Elements<kElement>::Operand;
    using Sum = typename Elements<kElement>::Sum;
    static constexpr int kRun = 16 / sizeof(Sum);
    using Vector = Run<Sum, kRun>;

public:
    static constexpr const char* kFamily = "fma";
    static constexpr Type kType = kElement;
    static constexpr int kRows = kRowCount;
    static constexpr int kColumns = kColumnCount;
    static constexpr int kDepth = kDepthCount;
    static constexpr int kSteps = kDepth;
    static constexpr double kProductsPerCycle = 512.0 / sizeof(Sum);

    /// bf16 comes here only where the tensor cores do not know it.
    static constexpr __host__ __device__ bool runs_on(int architecture) {
        return kType != Type::Bf16 || architecture < 80;
    }

    /// A's rows, then B's. The padding spreads a warp's 8 x 4 copies over all banks.
    struct alignas(16) Slab {
        Sum at[kDepth][kRows + kColumns + kRun];
    };

    struct Fragments {
        Vector a[kRows / 16 / kRun];
        Vector b[kColumns / 16 / kRun];
    };

    __device__ __forceinline__ FmaEngine(const Product& product, Corner corner)
        : m_product(product) {
#pragma unroll
        for (int i = 0; i < kSources; ++i) {
            m_sources[i] = operand_row<Operand, kRows>(product, corner, i * 32, threadIdx.x / 8) +
                           threadIdx.x % 8;
        }
    }

    /// The slab is copied in two bursts: one would fill the queue, and each has a fixed cost.
    __device__ __forceinline__ void fetch(Slab& slab, std::uint32_t first_k, int step) {
        constexpr int kParts = kDepth / 8;
#pragma unroll
        for (int i = 0; i < kSources; ++i) {
            if (i % 2 * (kSteps / 2) != step) {
                continue;
            }
#pragma unroll
            for (int part = 0; part < kParts; ++part) {
                const std::uint32_t k = part * 8 + threadIdx.x % 8;
                const bool inside = first_k + k < m_product.k;
                Sum* to = &slab.at[k][i * 32 + threadIdx.x / 8];
                if constexpr (kType == Type::Bf16) {
                    *to = inside ? bf16_to_float(m_sources[i][part * 8]) : 0;
                } else {
                    copy_async(to, m_sources[i] + part * 8, inside);
                }
            }
            m_sources[i] += kDepth;
        }
    }

    __device__ __forceinline__ void read(Fragments& into, const Slab& slab, int step) const {
        const auto* vectors = reinterpret_cast<const Vector*>(slab.at[step]);
#pragma unroll
        for (int i = 0; i < kRows / 16 / kRun; ++i) {
            into.a[i] = vectors[i * 16 + down()];
        }
#pragma unroll
        for (int j = 0; j < kColumns / 16 / kRun; ++j) {
            into.b[j] = vectors[kRows / kRun + j * 16 + across()];
        }
    }

    /// Rows are walked back and forth, so that each instruction reuses an operand of the last.
    __device__ __forceinline__ void multiply(const Fragments& from) {
#pragma unroll
        for (int i = 0; i < kRows / 16; ++i) {
#pragma unroll
            for (int turn = 0; turn < kColumns / 16; ++turn) {
                const int j = i % 2 == 0 ? turn : kColumns / 16 - 1 - turn;
                Sum& sum = m_sums[i][j];
                sum = fma(from.a[i / kRun].at[i % kRun], from.b[j / kRun].at[j % kRun], sum);
            }
        }
    }

    __device__ __forceinline__ void store(Corner corner) const {
#pragma unroll
        for (int i = 0; i < kRows / 16; ++i) {
#pragma unroll
            for (int j = 0; j < kColumns / 16 / kRun; ++j) {
                Vector run;
#pragma unroll
                for (int e = 0; e < kRun; ++e) {
                    run.at[e] = m_sums[i][j * kRun + e];
                }
                store_run<kType>(m_product,
                                 {corner.row + (i / kRun * 16 + down()) * kRun + i % kRun,
                                  corner.column + (j * 16 + across()) * kRun, corner.matrix},
                                 run);
            }
        }
    }

private:
    static constexpr int kSources = (kRows + kColumns) / 32;

    /// A warp is 4 x 8 threads, so that each of its loads is a broadcast of at most 128 bytes.
    static __device__ __forceinline__ std::uint32_t down() {
        return threadIdx.x / 64 * 4 + threadIdx.x / 16 % 2 * 2 + threadIdx.x % 2;
    }
    static __device__ __forceinline__ std::uint32_t across() {
        return threadIdx.x / 32 % 2 * 8 + threadIdx.x / 2 % 8;
    }

    const Product& m_product;
    const Operand* m_sources[kSources];
    Sum m_sums[kRows / 16][kColumns / 16] = {};
};

}  // namespace

void add_fma_kernels(Candidates& into, const Product& product, const Team& team) {
    add_staged_kernels<FmaEngine<Type::Fp32, 128, 256, 8>, FmaEngine<Type::Fp32, 128, 128, 16>,
                       FmaEngine<Type::Fp32, 192, 128, 16>, FmaEngine<Type::Fp32, 128, 64, 16>,
                       FmaEngine<Type::Fp32, 64, 64, 16>, FmaEngine<Type::Fp64, 128, 128, 8>,
                       FmaEngine<Type::Bf16, 128, 128, 8>>(into, product, team);
}

}  // namespace bench4xpu::cuda::gemm

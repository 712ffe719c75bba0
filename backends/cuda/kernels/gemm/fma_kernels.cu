// GEMM by fused multiply-add, in true fp32 or fp64. A team's threads form a grid over its tile.
// Each holds its rows and columns in registers, and adds one outer product per step of k.
// The limit is instruction issue: on the widest tile, 128 multiply-adds share 6 loads.
// Slabs are transposed by the copy, one element at a time, so operands need no alignment.
#include <cstdint>

#include "backends/cuda/kernels/gemm/staged_kernel.cuh"

namespace bench4xpu::cuda::gemm {
namespace {

template <Type kElement, int kRowCount, int kColumnCount, int kDepthCount, class OwnTeams = Teams<>>
class FmaEngine {
    using Operand = typename Elements<kElement>::Operand;
    using Sum = typename Elements<kElement>::Sum;
    static constexpr int kRun = 16 / sizeof(Sum);
    using Vector = Run<Sum, kRun>;
    /// The grid of a team's threads.
    static constexpr int kAcross = OwnTeams::kThreads == 256 ? 16 : 8;
    static constexpr int kDown = OwnTeams::kThreads / kAcross;
    static constexpr int kCopiedRows = OwnTeams::kThreads / 8;  ///< at a time

public:
    using Team = OwnTeams;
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
        Vector a[kRows / kDown / kRun];
        Vector b[kColumns / kAcross / kRun];
    };

    using Sums = Sum[kRows / kDown][kColumns / kAcross];

    __device__ __forceinline__ explicit FmaEngine(const Product& product) : m_product(product) {}

    __device__ __forceinline__ void aim(Corner corner, std::uint32_t first_k) {
#pragma unroll
        for (int i = 0; i < kSources; ++i) {
            const int block = i * kCopiedRows / 32 * 32;
            std::uint32_t row = i * kCopiedRows % 32 + thread() / 8;
            if (block >= kRows && interleaves()) {
                row = row / (8 * kRun) * 8 * kRun + row / kRun % 8 + row % kRun * 8;
            }
            m_sources[i] =
                operand_row<Operand, kRows>(m_product, corner, block, row) + first_k + thread() % 8;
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
                const std::uint32_t k = part * 8 + thread() % 8;
                const bool inside = first_k + k < m_product.k;
                Sum* to = &slab.at[k][i * kCopiedRows + thread() / 8];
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
        for (int i = 0; i < kRows / kDown / kRun; ++i) {
            into.a[i] = vectors[i * kDown + down()];
        }
#pragma unroll
        for (int j = 0; j < kColumns / kAcross / kRun; ++j) {
            into.b[j] = vectors[kRows / kRun + j * kAcross + across()];
        }
    }

    /// Sums are walked back and forth, so that each instruction reuses an operand of the last.
    /// ptxas keeps that order only along a thread's shorter side, which is worth 8%.
    static __device__ __forceinline__ void multiply(Sums& sums, const Fragments& from) {
        constexpr bool kDownwards = kRows / kDown < kColumns / kAcross;
        constexpr int kInner = kDownwards ? kRows / kDown : kColumns / kAcross;
#pragma unroll
        for (int at = 0; at < kRows / kDown * kColumns / kAcross; ++at) {
            const int outer = at / kInner;
            const int inner = outer % 2 == 0 ? at % kInner : kInner - 1 - at % kInner;
            const int i = kDownwards ? inner : outer;
            const int j = kDownwards ? outer : inner;
            const Sum a = from.a[i / kRun].at[i % kRun];
            const Sum b = from.b[j / kRun].at[j % kRun];
            sums[i][j] = fma(a, b, sums[i][j]);
        }
    }

    /// One branch for all stores: a branch for each would take longer than the stores do.
    template <class Window>
    __device__ __forceinline__ void store(const Sums& sums, const Window& window) const {
        if (interleaves()) {
            store_runs<1>(sums, window, across() / 8 * 8 * kRun + across() % 8);
        } else {
            store_runs<kRun>(sums, window, across() * kRun);
        }
    }

private:
    /// Where C's rows take no vectors, B's rows are dealt out so that a thread's columns are 8
    /// apart, and neighbouring threads store neighbouring elements.
    __device__ __forceinline__ bool interleaves() const {
        return m_product.n % kRun != 0;
    }

    template <int kCount, class Window>
    static __device__ __forceinline__ void store_runs(const Sums& sums, const Window& window,
                                                      std::uint32_t first_column) {
        const std::uint32_t first_row = down() * kRun;
        const int rows_left = window.rows - first_row;
        const int columns_left = window.columns - first_column;
        auto* const first = window.first + std::uint64_t{first_row} * window.stride + first_column;
#pragma unroll
        for (int i = 0; i < kRows / kDown; ++i) {
            const int row = i / kRun * kDown * kRun + i % kRun;
#pragma unroll
            for (int j = 0; j < kColumns / kAcross; j += kCount) {
                const int column = j / kRun * kAcross * kRun + j % kRun * 8;
                Run<Sum, kCount> run;
#pragma unroll
                for (int e = 0; e < kCount; ++e) {
                    // The addition frees a sum from the register that a vector store would fix for
                    // it. There, half of its multiply-adds would meet a bank conflict.
                    run.at[e] = kCount > 1 ? sums[i][j + e] + 0 : sums[i][j + e];
                }
                auto values = Window::values_of(run);
                auto* const to = first + row * std::uint64_t{window.stride} + column;
                if (row < rows_left && column < columns_left) {
                    *reinterpret_cast<decltype(values)*>(to) = values;
                }
            }
        }
    }

    static constexpr int kSources = (kRows + kColumns) / kCopiedRows;

    static __device__ __forceinline__ std::uint32_t thread() {
        return Team::thread();
    }

    /// A warp is 4 x 8 threads, so that each of its loads is a broadcast of at most 128 bytes.
    static __device__ __forceinline__ std::uint32_t down() {
        return thread() / (4 * kAcross) * 4 + thread() / 16 % 2 * 2 + thread() % 2;
    }
    static __device__ __forceinline__ std::uint32_t across() {
        return thread() / 32 % (kAcross / 8) * 8 + thread() / 2 % 8;
    }

    const Product& m_product;
    const Operand* m_sources[kSources] = {};
};

}  // namespace

void add_fma_kernels(Candidates& into, const Product& product, const Workers& workers) {
    add_staged_kernels<FmaEngine<Type::Fp32, 128, 256, 16>, FmaEngine<Type::Fp32, 128, 128, 16>,
                       FmaEngine<Type::Fp32, 192, 128, 16>, FmaEngine<Type::Fp32, 128, 64, 16>,
                       FmaEngine<Type::Fp32, 64, 256, 16>, FmaEngine<Type::Fp32, 256, 64, 16>,
                       FmaEngine<Type::Fp32, 64, 64, 16>,
                       FmaEngine<Type::Fp32, 128, 128, 16, Teams<2, 128>>,
                       FmaEngine<Type::Fp32, 128, 96, 16, Teams<2, 128>>,
                       FmaEngine<Type::Fp32, 128, 64, 16, Teams<3, 128>>,
                       FmaEngine<Type::Fp32, 64, 128, 16, Teams<3, 128>>,
                       FmaEngine<Type::Fp32, 64, 64, 16, Teams<4, 128>>,
                       FmaEngine<Type::Fp32, 64, 64, 16, Teams<6, 64>>,
                       FmaEngine<Type::Fp32, 64, 64, 16, Teams<4, 64>>,
                       FmaEngine<Type::Fp32, 64, 32, 16, Teams<8, 64>>,
                       FmaEngine<Type::Fp32, 32, 64, 16, Teams<8, 64>>,
                       FmaEngine<Type::Fp32, 32, 128, 16, Teams<4, 64>>,
                       FmaEngine<Type::Fp32, 96, 64, 16, Teams<4, 64>>,
                       FmaEngine<Type::Fp32, 32, 32, 16, Teams<12, 32>>,
                       FmaEngine<Type::Fp32, 192, 64, 16, Teams<2, 128>>,
                       FmaEngine<Type::Fp64, 128, 128, 8>, FmaEngine<Type::Bf16, 128, 128, 8>>(
        into, product, workers);
}

}  // namespace bench4xpu::cuda::gemm

// fp32 GEMM for an A of some dozens of rows, where memory and the multiply-add units both matter.
// Slabs keep their order, so that a copy moves 16 bytes and a row gives 128 at a time. A thread
// reads four elements of k from each of its rows of A and B, and adds all their dot products.
#include <cstdint>

#include "backends/cuda/kernels/gemm/staged_kernel.cuh"

namespace bench4xpu::cuda::gemm {
namespace {

template <int kRowCount, int kColumnCount>
class DotEngine {
    using Vector = Run<float, 4>;
    /// The threads' grid. A warp is 4 x 8 of it, so that each of its loads is a broadcast.
    static constexpr int kDown = 4 * 256 / kColumnCount;
    static constexpr int kAcross = kStagedThreads / kDown;
    /// Rows are copied 32 at a time.
    static constexpr int kFirstOfB = (kRowCount + 31) / 32 * 32;
    static constexpr int kSources = (kFirstOfB + kColumnCount) / 32;

public:
    using Team = Teams<>;
    static constexpr const char* kFamily = "dot";
    static constexpr Type kType = Type::Fp32;
    static constexpr int kRows = kRowCount;
    static constexpr int kColumns = kColumnCount;
    static constexpr int kDepth = 32;
    static constexpr int kSteps = 8;
    static constexpr double kProductsPerCycle = 128;

    static constexpr __host__ __device__ bool runs_on(int architecture) {
        return architecture >= 80;
    }

    /// A's rows, then B's. The padding spreads eight rows over all banks.
    struct Slab {
        Vector at[kFirstOfB + kColumns][kSteps + 1];
    };

    struct Fragments {
        Vector a[kRows / kDown];
        Vector b[kColumns / kAcross];
    };

    using Sums = float[kRows / kDown][kColumns / kAcross];

    __device__ __forceinline__ explicit DotEngine(const Product& product)
        : m_product(product), m_policy(cache_policy(product.m <= kRows)) {}

    __device__ __forceinline__ void aim(Corner corner, std::uint32_t first_k) {
#pragma unroll
        for (int i = 0; i < kSources; ++i) {
            m_sources[i] =
                operand_row<float, kFirstOfB>(m_product, corner, i * 32, threadIdx.x / 8) +
                first_k + threadIdx.x % 8 * 4;
        }
    }

    __device__ __forceinline__ void fetch(Slab& slab, std::uint32_t first_k, int step) {
        const std::uint32_t k = first_k + threadIdx.x % 8 * 4;
        if (step != 0) {
            return;
        }
        Vector* to = &slab.at[threadIdx.x / 8][threadIdx.x % 8];
        constexpr int kApart = 32 * (kSteps + 1);
        if (m_product.k % 4 == 0) {
#pragma unroll
            for (int i = 0; i < kSources; ++i) {
                const auto* from = reinterpret_cast<const Vector*>(m_sources[i]);
                if (i * 32 < kFirstOfB) {
                    copy_async(to + i * kApart, from, k < m_product.k);
                } else {
                    copy_async(to + i * kApart, from, k < m_product.k, m_policy);
                }
            }
        } else {
            // Neighbouring threads take neighbouring elements.
            const int back = threadIdx.x % 8 * 3;
#pragma unroll
            for (int i = 0; i < 4 * kSources; ++i) {
                const int ahead = i % 4 * 8 - back;
                copy_async(to[i / 4 * kApart].at + ahead, m_sources[i / 4] + ahead,
                           k + ahead < m_product.k);
            }
        }
#pragma unroll
        for (const float*& source : m_sources) {
            source += kDepth;
        }
    }

    __device__ __forceinline__ void read(Fragments& into, const Slab& slab, int step) const {
#pragma unroll
        for (int i = 0; i < kRows / kDown; ++i) {
            into.a[i] = slab.at[i * kDown + down()][step];
        }
#pragma unroll
        for (int j = 0; j < kColumns / kAcross; ++j) {
            into.b[j] = slab.at[kFirstOfB + j * kAcross + across()][step];
        }
    }

    static __device__ __forceinline__ void multiply(Sums& sums, const Fragments& from) {
#pragma unroll
        for (int k = 0; k < 4; ++k) {
#pragma unroll
            for (int i = 0; i < kRows / kDown; ++i) {
#pragma unroll
                for (int turn = 0; turn < kColumns / kAcross; ++turn) {
                    const int j = i % 2 == 0 ? turn : kColumns / kAcross - 1 - turn;
                    sums[i][j] = fmaf(from.a[i].at[k], from.b[j].at[k], sums[i][j]);
                }
            }
        }
    }

    template <class Window>
    static __device__ __forceinline__ void store(const Sums& sums, const Window& window) {
#pragma unroll
        for (int i = 0; i < kRows / kDown; ++i) {
#pragma unroll
            for (int j = 0; j < kColumns / kAcross; ++j) {
                window.store(i * kDown + down(), j * kAcross + across(), Run<float, 1>{sums[i][j]});
            }
        }
    }

private:
    static __device__ __forceinline__ std::uint32_t down() {
        return threadIdx.x / (4 * kAcross) * 4 + threadIdx.x / 16 % 2 * 2 + threadIdx.x % 2;
    }
    static __device__ __forceinline__ std::uint32_t across() {
        return threadIdx.x / 32 % (kAcross / 8) * 8 + threadIdx.x / 2 % 8;
    }

    const Product& m_product;
    std::uint64_t m_policy;
    const float* m_sources[kSources] = {};
};

}  // namespace

void add_dot_kernels(Candidates& into, const Product& product, const Workers& workers) {
    add_staged_kernels<DotEngine<16, 256>, DotEngine<32, 256>, DotEngine<64, 128>,
                       DotEngine<96, 128>>(
        into, product.n < product.m ? product.mirrored() : product, workers);
}

}  // namespace bench4xpu::cuda::gemm

// The vendor product: CLBlast, opened at run time. It cannot be confined to part of a device.
#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "backends/opencl/runtime.hpp"
#include "core/arithmetic.hpp"
#include "core/shared_library.hpp"
#include "workloads/gemm/params.h"

namespace bench4xpu::opencl::gemm {
namespace {

constexpr int kClblastRowMajor = 101;
constexpr int kClblastAsItIs = 111;
constexpr int kClblastTransposed = 112;

/// The part of CLBlast's C interface in use, declared here so that building needs no header.
/// A matrix is a buffer, an offset and a row stride, and in a batch also a matrix stride.
template <class Real>
struct Clblast {
    using Size = std::size_t;

    explicit Clblast(const SharedLibrary& library) {
        const std::string prefix = sizeof(Real) == sizeof(float) ? "CLBlastS" : "CLBlastD";
        const auto find = [&]<class Function>(Function*& function, const char* suffix) {
            function = library.function<Function>((prefix + suffix).c_str());
        };
        find(scratch_bytes, "GemmTempBufferSize");
        find(single, "gemmWithTempBuffer");
        find(batched, "gemmStridedBatched");
    }

    int (*scratch_bytes)(int, int, int, Size m, Size n, Size k, Size, Size, Size, Size, Size, Size,
                         cl_command_queue*, Size* bytes) = nullptr;
    int (*single)(int, int, int, Size m, Size n, Size k, Real alpha, cl_mem a, Size, Size, cl_mem b,
                  Size, Size, Real beta, cl_mem c, Size, Size, cl_command_queue*, cl_event*,
                  cl_mem scratch) = nullptr;
    int (*batched)(int, int, int, Size m, Size n, Size k, Real alpha, cl_mem a, Size, Size, Size,
                   cl_mem b, Size, Size, Size, Real beta, cl_mem c, Size, Size, Size, Size batch,
                   cl_command_queue*, cl_event*) = nullptr;
};

/// One call's part of a layer. Offsets count elements.
struct Piece {
    GemmParams size;
    std::uint64_t a_offset = 0;
    std::uint64_t b_offset = 0;
    std::uint64_t c_offset = 0;
    bool adds = false;  ///< to what an earlier part of k left in C
};

/// CLBlast makes padded copies of all three matrices, so a large layer is halved until they fit.
void cut_to_fit(Piece piece, const GemmParams& whole, std::uint64_t most_elements,
                std::vector<Piece>& pieces) {
    constexpr std::uint64_t kPadding = 128;
    auto& [m, k, n, batch] = piece.size;
    const auto padded = [](std::uint64_t extent) { return round_up(extent, kPadding); };
    if (padded(m) * padded(k) + padded(n) * padded(k) + padded(m) * padded(n) <=
        most_elements / batch) {
        pieces.push_back(piece);
        return;
    }
    Piece rest = piece;
    const auto halve = [](std::uint64_t& kept, std::uint64_t& left, std::uint64_t step) {
        kept = round_up(kept / 2, step);
        left -= kept;
    };
    if (batch > 1) {
        halve(batch, rest.size.batch, 1);
        rest.a_offset += batch * whole.m * whole.k;
        rest.b_offset += batch * whole.n * whole.k;
        rest.c_offset += batch * whole.m * whole.n;
    } else if (k >= std::max(m, n)) {
        halve(k, rest.size.k, kPadding);
        rest.a_offset += k;
        rest.b_offset += k;
        rest.adds = true;
    } else if (m >= n) {
        halve(m, rest.size.m, kPadding);
        rest.a_offset += m * whole.k;
        rest.c_offset += m * whole.n;
    } else {
        halve(n, rest.size.n, kPadding);
        rest.b_offset += n * whole.k;
        rest.c_offset += n;
    }
    cut_to_fit(piece, whole, most_elements, pieces);
    cut_to_fit(rest, whole, most_elements, pieces);
}

/// One for all the layers of a model, which run one after another.
class SharedScratch {
public:
    void reserve(Device& device, std::uint64_t bytes) {
        if (!m_memory || m_memory->bytes() < bytes) {
            m_memory.reset();
            m_memory = std::make_unique<Memory>(device, bytes);
        }
    }

    [[nodiscard]] cl_mem handle() const { return m_memory->handle()(); }

private:
    std::unique_ptr<Memory> m_memory;
};

template <class Real>
Task clblast_task(Device& device, const Clblast<Real>& clblast,
                  const std::shared_ptr<SharedScratch>& scratch, const Launch& launch,
                  Buffers buffers) {
    // A batched call allocates its own copies beside the shared scratch: 256 MB in all.
    constexpr std::uint64_t kSingleBytes = 204'000'000;
    constexpr std::uint64_t kBatchedBytes = 52'000'000;
    const auto whole = launch.params.as<GemmParams>();
    std::vector<Piece> pieces;
    cut_to_fit({whole}, whole, (whole.batch > 1 ? kBatchedBytes : kSingleBytes) / sizeof(Real),
               pieces);
    for (const auto& [size, a_offset, b_offset, c_offset, adds] : pieces) {
        std::size_t bytes = 0;
        check(clblast.scratch_bytes(kClblastRowMajor, kClblastAsItIs, kClblastTransposed, size.m,
                                    size.n, size.k, a_offset, whole.k, b_offset, whole.k, c_offset,
                                    whole.n, &device.queue(), &bytes),
              "CLBlastGemmTempBufferSize");
        scratch->reserve(device, bytes);
    }
    return {[=, &device, a = handle_of(buffers[0])(), b = handle_of(buffers[1])(),
             c = handle_of(buffers[2])()] {
        // CLBlast reports only its last kernel, so a marker starts the clock before its first.
        cl::Event start;
        check(device.queue.enqueueMarkerWithWaitList(nullptr, &start), "clEnqueueMarker");
        device.track(start);
        const auto [m, k, n, batch] = whole;
        for (const auto& [size, a_offset, b_offset, c_offset, adds] : pieces) {
            cl::Event done;
            check(size.batch == 1
                      ? clblast.single(kClblastRowMajor, kClblastAsItIs, kClblastTransposed, size.m,
                                       size.n, size.k, 1, a, a_offset, k, b, b_offset, k,
                                       adds ? 1 : 0, c, c_offset, n, &device.queue(), &done(),
                                       scratch->handle())
                      : clblast.batched(kClblastRowMajor, kClblastAsItIs, kClblastTransposed, m, n,
                                        k, 1, a, a_offset, k, m * k, b, b_offset, k, n * k, 0, c,
                                        c_offset, n, m * n, size.batch, &device.queue(), &done()),
                  "CLBlastGemm");
            device.track(done);
        }
    }};
}

template <class Real>
Kernel clblast_kernel(Device& device) {
    try {
        const Clblast<Real> clblast(SharedLibrary{"libclblast.so.1", "libclblast.so"});
        return {{.job_meaning = JobMeaning::WholeDevice},
                [&device, clblast, scratch = std::make_shared<SharedScratch>()](
                    const Launch& launch, Buffers buffers) {
                    return clblast_task(device, clblast, scratch, launch, buffers);
                }};
    } catch (const Unsupported& absent) {
        throw Unsupported(std::string(absent.what()) + " (install libclblast1)");
    }
}

const Registration kVendorGemm("gemm", Variant::Vendor, [](Device& device, const KernelName& name) {
    if (name.has("fp32")) {
        return clblast_kernel<float>(device);
    }
    if (!name.has("fp64")) {
        throw Unsupported("CLBlast multiplies only fp32 and fp64 (its fp16 also sums in fp16)");
    }
    if (!device.info.has("fp64")) {
        throw Unsupported("this device has no fp64 arithmetic");
    }
    return clblast_kernel<double>(device);
});

}  // namespace
}  // namespace bench4xpu::opencl::gemm

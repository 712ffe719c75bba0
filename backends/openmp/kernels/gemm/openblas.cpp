// The vendor product: OpenBLAS, opened at run time. A job is one of its threads.
#include <sched.h>

#include <chrono>
#include <cstdlib>
#include <string>

#include "backends/openmp/runtime.hpp"
#include "core/shared_library.hpp"
#include "workloads/gemm/params.h"

namespace bench4xpu::openmp::gemm {
namespace {

/// CBLAS's interface is fixed by the standard, so building needs no header.
template <class Real>
using CblasGemm = void(int order, int a_form, int b_form, int m, int n, int k, Real alpha,
                       const Real* a, int a_stride, const Real* b, int b_stride, Real beta, Real* c,
                       int c_stride);
constexpr int kCblasRowMajor = 101;
constexpr int kCblasNoTrans = 111;
constexpr int kCblasTrans = 112;

/// After a call, its threads look for more work for 2^28 cycles before they sleep.
constexpr std::chrono::milliseconds kOpenblasSpin{150};

/// The OpenBLAS kernels that this processor deserves, if it was given narrower ones.
const char* better_core([[maybe_unused]] const std::string& chosen) {
#if defined(__x86_64__)
    const bool avx512 =
        chosen == "SkylakeX" || chosen == "Cooperlake" || chosen == "SapphireRapids";
    if (!avx512 && __builtin_cpu_supports("avx512vl")) {
        return "SkylakeX";
    }
    if (chosen == "Prescott" && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return "Haswell";
    }
#endif
    return nullptr;
}

class Openblas {
public:
    static const Openblas& instance() {
        static const Openblas loaded;
        return loaded;
    }

    template <class Real>
    [[nodiscard]] CblasGemm<Real>* gemm() const {
        return m_library.function<CblasGemm<Real>>(sizeof(Real) == 4 ? "cblas_sgemm"
                                                                     : "cblas_dgemm");
    }

    [[nodiscard]] Fields facts() const {
        Fields facts{{"library", text("openblas_get_config")}, {"library_core", core()}};
        if (const char* better = better_core(core())) {
            facts.push_back(
                {"warning",
                 "OpenBLAS ran its " + core() +
                     " kernels, which are narrower than this processor: set OPENBLAS_CORETYPE=" +
                     better});
        }
        return facts;
    }

    /// Returns how many it took, which its build may cap.
    int use_threads(int threads) const {
        m_set_threads(threads);
        return m_get_threads();
    }

    /// Under OMP_PROC_BIND its threads inherit the caller's one core. Each is moved to where the
    /// OpenMP thread of its number runs.
    void place_threads(Device& device, int threads) const {
        if (omp_get_proc_bind() == omp_proc_bind_false) {
            return;
        }
        auto* place = m_library.function<int(int, std::size_t, cpu_set_t*)>("openblas_setaffinity");
        device.parallel(threads, [&](std::uint64_t thread, std::uint64_t /*team*/) {
            cpu_set_t cores;
            if (thread > 0 && sched_getaffinity(0, sizeof cores, &cores) == 0) {
                place(static_cast<int>(thread - 1), sizeof cores, &cores);
            }
        });
    }

private:
    /// A release older than the processor falls back to narrow kernels, at a half or an eighth of
    /// the speed, which would flatter ours. It is then told to choose again, unless the user chose.
    Openblas() {
        const char* better = better_core(core());
        if (better == nullptr || std::getenv("OPENBLAS_CORETYPE") != nullptr) {
            return;
        }
        try {
            auto* forget = m_library.function<void()>("gotoblas_dynamic_quit");
            auto* choose = m_library.function<void()>("gotoblas_dynamic_init");
            setenv("OPENBLAS_CORETYPE", better, 0);
            forget();
            choose();
            unsetenv("OPENBLAS_CORETYPE");
        } catch (const Unsupported&) {
            // It was built for one processor only. The record names the kernels that ran.
        }
    }

    [[nodiscard]] std::string core() const { return text("openblas_get_corename"); }

    [[nodiscard]] std::string text(const char* symbol) const {
        return m_library.function<char*()>(symbol)();
    }

    SharedLibrary m_library{"libopenblas.so.0", "libopenblas.so"};
    void (*m_set_threads)(int) = m_library.function<void(int)>("openblas_set_num_threads");
    int (*m_get_threads)() = m_library.function<int()>("openblas_get_num_threads");
};

template <class Real>
Task openblas_task(Device& device, const Launch& launch, Buffers buffers) {
    const Openblas& openblas = Openblas::instance();
    const std::uint64_t threads = launch.shape.groups;
    const auto size = launch.params.as<GemmParams>();
    const int most = openblas.use_threads(device.team_for(threads));
    if (threads > static_cast<std::uint64_t>(most)) {
        throw Unsupported("OpenBLAS can use at most " + std::to_string(most) + " threads here");
    }
    openblas.place_threads(device, most);
    const auto multiply = [size, gemm = openblas.gemm<Real>(), a = pointer<Real>(buffers[0]),
                           b = pointer<Real>(buffers[1]),
                           c = pointer<Real>(buffers[2])](std::uint64_t product) {
        const auto [m, k, n, batch] = size;
        gemm(kCblasRowMajor, kCblasNoTrans, kCblasTrans, m, n, k, 1, a + product * m * k, k,
             b + product * n * k, k, 0, c + product * m * n, n);
    };

    // It has no batched call. As frameworks do, a large batch is shared out product by product.
    const bool by_product = size.batch >= 2 * threads;
    const auto enqueue = [=, &device, &openblas] {
        openblas.use_threads(by_product ? 1 : most);
        const auto take_turns = [&](std::uint64_t thread, std::uint64_t team) {
            for (std::uint64_t product = thread; product < size.batch; product += team) {
                multiply(product);
            }
        };
        if (by_product) {
            device.parallel(threads, take_turns);
        } else {
            take_turns(0, 1);
        }
    };
    // Neither pool of threads may spin on the cores while the other is timed.
    const auto before = [=, &device] { device.lends_cores = !by_product; };
    const auto after = [=, &device] {
        device.lends_cores = false;
        if (!by_product) {
            device.library_idle_at = std::chrono::steady_clock::now() + kOpenblasSpin;
        }
    };
    const auto details = [=, &device, &openblas] {
        Fields facts = openblas.facts();
        facts.push_back({"team", by_product ? device.last_team : most});
        return facts;
    };
    return {enqueue, before, after, details};
}

const Registration kVendorGemm("gemm", Variant::Vendor, [](Device& device, const KernelName& name) {
    const bool single = name.has("fp32");
    if (!single && !name.has("fp64")) {
        throw Unsupported("OpenBLAS multiplies only fp32 and fp64");
    }
    try {
        Openblas::instance();
    } catch (const Unsupported& absent) {
        throw Unsupported(std::string(absent.what()) + " (install libopenblas0)");
    }
    KernelInfo info{.job_meaning = JobMeaning::ComputeUnit};
    return Kernel{info, [&device, single](const Launch& launch, Buffers buffers) {
                      return single ? openblas_task<float>(device, launch, buffers)
                                    : openblas_task<double>(device, launch, buffers);
                  }};
});

}  // namespace
}  // namespace bench4xpu::openmp::gemm

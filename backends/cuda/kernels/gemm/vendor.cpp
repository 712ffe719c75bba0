// The vendor's GEMM: cuBLASLt's fastest algorithm, confined to as many SMs as there are jobs.
#include <map>
#include <mutex>
#include <utility>

#include "backends/cuda/kernels/gemm/cublas_lt.hpp"
#include "backends/cuda/partitions.hpp"

namespace bench4xpu::cuda::gemm {
namespace {

/// The one object of its type for this key, made anew once nothing holds it. It is how the layers
/// of a model, each bound on its own, come to share one workspace and one partition.
template <class Shared, class... Key>
std::shared_ptr<Shared> shared_on(Device& device, Key... key) {
    static std::mutex mutex;
    static std::map<std::tuple<Device*, Key...>, std::weak_ptr<Shared>> living;
    const std::scoped_lock lock(mutex);
    std::erase_if(living, [](const auto& entry) { return entry.second.expired(); });
    std::weak_ptr<Shared>& known = living[{&device, key...}];
    std::shared_ptr<Shared> object = known.lock();
    if (!object) {
        known = object = std::make_shared<Shared>(device, key...);
    }
    return object;
}

/// While it is entered, all of the device's work, its clock included, goes to a partition.
class Confinement {
public:
    Confinement(Device& device, std::uint64_t sms)
        : m_device(device), m_home(device.stream), m_confined{nullptr, sms} {
        if (sms != device.info.compute_units) {
            m_confined = confine(device, {&sms, 1}).front();
        }
    }
    Confinement(const Confinement&) = delete;
    Confinement& operator=(const Confinement&) = delete;
    ~Confinement() { leave(); }

    [[nodiscard]] std::uint64_t sms() const { return m_confined.sms; }

    void enter() const {
        if (m_confined.stream) {
            m_device.stream = m_confined.stream.get();
        }
    }

    void leave() const { m_device.stream = m_home; }

private:
    Device& m_device;
    cudaStream_t m_home;
    ConfinedStream m_confined;
};

Task bind_vendor(Device& device, const std::shared_ptr<CublasLt>& library, const Launch& launch,
                 Buffers buffers) {
    const auto confinement = shared_on<Confinement>(device, launch.shape.groups);
    Candidates candidates = library->algorithms(product_of(launch, buffers), confinement->sms());
    confinement->enter();
    const Candidate best = fastest(std::move(candidates), *device.context);
    confinement->leave();
    return {.enqueue = [library, enqueue = best.enqueue] { enqueue(); },
            .before = [confinement] { confinement->enter(); },
            .after = [confinement] { confinement->leave(); },
            .details =
                [name = best.name, sms = confinement->sms()] {
                    return Fields{
                        {"library", CublasLt::version()}, {"kernel", name}, {"sms_granted", sms}};
                }};
}

std::vector<std::uint64_t> sm_counts(const Device& device) {
    std::vector<std::uint64_t> counts;
    if (device.info.has("partitions")) {
        const std::uint64_t step = partition_step(device);
        for (std::uint64_t sms = step; sms < device.info.compute_units; sms += step) {
            counts.push_back(sms);
        }
    }
    counts.push_back(device.info.compute_units);
    return counts;
}

const Registration kVendorGemm("gemm", Variant::Vendor, [](Device& device, const KernelName&) {
    return Kernel{{.job_meaning = JobMeaning::ComputeUnit, .job_counts = sm_counts(device)},
                  std::bind_front(bind_vendor, std::ref(device), shared_on<CublasLt>(device))};
});

}  // namespace
}  // namespace bench4xpu::cuda::gemm

// Tuned pi: one thread per job, bound by instruction issue. See workloads/pi/paired.h.
#include "backends/cuda/job_kernel.cuh"
#include "workloads/pi/specialise.hpp"

namespace bench4xpu::cuda {
namespace {

template <int Generator, int ValueType>
__global__ void tuned_pi(Job job, PiParams params, u64* inside) {
    inside[job_slot(job)] =
        count_inside(Generator, ValueType, params, static_cast<u32>(job_index(job)));
}

Kernel load_pi(Device& device, const KernelName& name) {
    return specialise_pi(name, [&](auto generator, auto type) {
        return job_kernel(device, tuned_pi<generator.value, type.value>);
    });
}

const Registration kPi("pi", Variant::Tuned, load_pi);

}  // namespace
}  // namespace bench4xpu::cuda

// Builds pi.cl for the generator and the type that a name asks for.
#include "backends/opencl/job_kernel.hpp"
#include "workloads/pi/specialise.hpp"

namespace bench4xpu::opencl {
namespace {

Kernel load_pi(Device& device, const KernelName& name) {
    return specialise_pi(name, [&](int generator, int type) {
        Kernel kernel = job_kernel(
            device, "backends/opencl/kernels/pi.cl", name,
            "-DPI_GENERATOR=" + std::to_string(generator) + " -DPI_TYPE=" + std::to_string(type));
        if (device.info.alu == Alu::Cpu) {
            kernel.info.lanes = 1;
        }
        return kernel;
    });
}

const Registration kPi("pi", Variant::Tuned, load_pi);

}  // namespace
}  // namespace bench4xpu::opencl

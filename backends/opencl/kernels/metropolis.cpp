// Plans each half-sweep, and builds metropolis.cl for the rule that it needs.
#include "backends/opencl/job_kernel.hpp"
#include "workloads/metropolis/multispin/planner.hpp"

namespace bench4xpu::opencl {
namespace {

Kernel load_multispin(Device& device, const KernelName& name) {
    // As under CUDA: few enough registers for 1024 threads on a compute unit.
    const std::string options = device.info.has("ptx") ? "-cl-nv-maxrregcount=64" : "";
    const auto instance = [&device, name, options](u32 ferromagnet) {
        return device.compile("backends/opencl/kernels/metropolis.cl", name,
                              options + " -DFERROMAGNET=" + std::to_string(ferromagnet));
    };
    return {device.kernel_info(instance(1), device.info.alu == Alu::Cpu ? 1 : 256),
            [&device, instance](Launch launch, Buffers buffers) {
                const MultispinPlan plan = plan_column_walks(launch);
                launch.params = Params::of(plan);
                return job_task(device, instance(plan.ferromagnet), launch, buffers);
            }};
}

const Registration kMultispin("metropolis", Variant::Tuned, load_multispin);

}  // namespace
}  // namespace bench4xpu::opencl

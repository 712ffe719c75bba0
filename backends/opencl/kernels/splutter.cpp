// Plans the table, and builds splutter.cl for the rule that it needs.
#include "backends/opencl/job_kernel.hpp"
#include "workloads/splutter/tally_planner.hpp"

namespace bench4xpu::opencl {
namespace {

Kernel load_tally(Device& device, const KernelName& name) {
    constexpr u64 kDriverLocalBytes = 256;  // NVIDIA's keeps a few for itself
    const u64 most_bytes = device.handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>() - kDriverLocalBytes;
    const bool on_cpu = device.info.alu == Alu::Cpu;
    const auto instance = [&device](u32 rule) {
        return device.compile("backends/opencl/kernels/splutter.cl", "run_job", {},
                              "-DRULE=" + std::to_string(rule));
    };
    const Kernel in_place = KernelTable<Device>::instance().load(device, name, Variant::Plain);
    KernelInfo info = device.kernel_info(instance(name.has("shared") ? kTallyMask : kTallySlice),
                                         on_cpu ? 1 : 256);
    info.max_threads = std::min(info.max_threads, in_place.info.max_threads);
    info.lanes = in_place.info.lanes;
    return {info, [=, &device](Launch launch, Buffers buffers) {
                const auto plan = on_cpu ? plan_tally(launch, launch.shape.threads, 1, most_bytes)
                                         : plan_group_tally(launch, most_bytes);
                if (!plan) {
                    return in_place.bind(launch, buffers);
                }
                launch.params = Params::of(*plan);
                cl::Kernel kernel = instance(plan->rule);
                check(kernel.setArg(2 + buffers.size(), cl::Local(tally_bytes(*plan))),
                      "clSetKernelArg");
                return job_task(device, kernel, launch, buffers);
            }};
}

const Registration kTally("splutter", Variant::Tuned, load_tally);

}  // namespace
}  // namespace bench4xpu::opencl

// Plans the table, and builds splutter.cl for the rule that it needs.
#include "backends/opencl/job_kernel.hpp"
#include "workloads/splutter/tally_planner.hpp"

namespace bench4xpu::opencl {
namespace {

/// With `fixed_bytes` the table is an array of that size, and else the kernel's last argument.
cl::Kernel tally_kernel(Device& device, u32 rule, u64 fixed_bytes = 0) {
    std::string options = "-DRULE=" + std::to_string(rule);
    if (fixed_bytes != 0) {
        options += " -DFIXED_TABLE_BYTES=" + std::to_string(fixed_bytes);
    }
    return device.compile("backends/opencl/kernels/splutter.cl", {}, options);
}

/// NVIDIA's driver reports 48 KiB of local memory and holds arguments to that, but its compiler
/// takes a larger array where the card has the room. 64 KiB leaves two threads to a bank at most.
u64 oversize_table_bytes(Device& device, u32 rule) {
    constexpr u64 kBytes = u64{64} << 10U;
    if (!device.info.has("ptx")) {
        return 0;
    }
    try {
        tally_kernel(device, rule, kBytes);
        return kBytes;
    } catch (const DeviceError&) {
        return 0;
    }
}

Kernel load_tally(Device& device, const KernelName& name) {
    constexpr u64 kDriverBytes = 256;  // NVIDIA's keeps a few for itself
    const u64 argument_bytes = device.handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>() - kDriverBytes;
    const u32 usual_rule = name.has("shared") ? kTallyMask : kTallySlice;
    const u64 most_bytes = std::max(argument_bytes, oversize_table_bytes(device, usual_rule));
    const bool on_cpu = device.info.alu == Alu::Cpu;
    const Kernel in_place = KernelTable<Device>::instance().load(device, name, Variant::Plain);
    KernelInfo info = device.kernel_info(tally_kernel(device, usual_rule), on_cpu ? 1 : 256);
    info.max_threads = std::min(info.max_threads, in_place.info.max_threads);
    info.lanes = in_place.info.lanes;
    return {info, [=, &device](Launch launch, Buffers buffers) {
                const auto plan = on_cpu ? plan_tally(launch, launch.shape.threads, 1, most_bytes)
                                         : plan_group_tally(launch, most_bytes);
                if (!plan) {
                    return in_place.bind(launch, buffers);
                }
                launch.params = Params::of(*plan);
                const bool fixed = tally_bytes(*plan) > argument_bytes;
                cl::Kernel kernel = tally_kernel(device, plan->rule, fixed ? most_bytes : 0);
                if (!fixed) {
                    check(kernel.setArg(2 + buffers.size(), cl::Local(tally_bytes(*plan))),
                          "clSetKernelArg");
                }
                return job_task(device, kernel, launch, buffers);
            }};
}

const Registration kTally("splutter", Variant::Tuned, load_tally);

}  // namespace
}  // namespace bench4xpu::opencl

#include "backends/opencl/job_kernel.hpp"

#include <algorithm>

#include "core/portable/job.hpp"

namespace bench4xpu::opencl {

Task job_task(Device& device, cl::Kernel kernel, const Launch& launch, Buffers buffers) {
    const auto parameters = launch.params.bytes();
    cl_uint argument = 0;
    check(kernel.setArg(argument++, first_job_of(launch.shape)), "clSetKernelArg");
    check(kernel.setArg(argument++, parameters.size(), parameters.data()), "clSetKernelArg");
    for (Buffer* buffer : buffers) {
        check(kernel.setArg(argument++, handle_of(buffer)), "clSetKernelArg");
    }
    return {[&device, kernel = std::move(kernel), shape = launch.shape] {
        device.enqueue(kernel, shape.groups, shape.threads);
    }};
}

Kernel job_kernel(Device& device, const std::string& path, const KernelName& name,
                  const std::string& options, std::uint64_t group_threads) {
    const auto instance = [=, &device] { return device.compile(path, name, options); };
    return {device.kernel_info(instance(), group_threads),
            [instance, &device](const Launch& launch, Buffers buffers) {
                return job_task(device, instance(), launch, buffers);
            }};
}

KernelTable<Device>::Factory plain_kernels(std::string path, std::vector<std::string> names) {
    return
        [path = std::move(path), names = std::move(names)](Device& device, const KernelName& name) {
            if (std::find(names.begin(), names.end(), name.text()) == names.end()) {
                throw Unsupported("there is no plain kernel " + name.text());
            }
            if (device.info.alu != Alu::Cpu) {
                return job_kernel(device, path, name);
            }
            // A CPU's driver runs a group's work-items in turn, as the OpenMP backend does.
            Kernel kernel = job_kernel(device, path, name, "", 1);
            kernel.info.lanes = 1;
            return kernel;
        };
}

}  // namespace bench4xpu::opencl

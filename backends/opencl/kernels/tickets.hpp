// The host's side of tickets.h.
#pragma once

#include "backends/opencl/job_kernel.hpp"

namespace bench4xpu::opencl {

/// A job_task whose kernel takes the counter after the launch's own buffers.
inline Task ticket_task(Device& device, const cl::Kernel& kernel, const Launch& launch,
                        Buffers buffers) {
    const auto counter = std::make_shared<Memory>(device, sizeof(cl_uint));
    counter->fill(std::byte{0});
    std::vector<Buffer*> arguments(buffers.begin(), buffers.end());
    arguments.push_back(counter.get());
    return {[counter, task = job_task(device, kernel, launch, arguments)] { task.enqueue(); }};
}

}  // namespace bench4xpu::opencl

// Hands tiles to persistent groups in the order in which they ask. Multiprocessors differ in their
// share of the memory's bandwidth, so with fixed shares the slow ones finish late, and groups that
// drift apart scatter their accesses over DRAM pages: together 6% on an H100.
#pragma once

#include <memory>
#include <vector>

#include "backends/cuda/job_kernel.cuh"

namespace bench4xpu::cuda {

/// Must be called once for each of the `tiles`: the last call leaves the counter at 0 again.
__device__ __forceinline__ u32 draw_ticket(u32* counter, u32 tiles) {
    return atomicInc(counter, tiles - 1);
}

/// A job_task whose function takes the counter after the launch's own buffers.
template <class Parameters, class... Elements>
Task ticket_task(Device& device, JobFunction<Parameters, Elements...> function,
                 const Parameters& parameters, Launch launch, Buffers buffers) {
    const auto counter = std::make_shared<Memory>(device, sizeof(u32));
    counter->fill(std::byte{0});
    std::vector<Buffer*> arguments(buffers.begin(), buffers.end());
    arguments.push_back(counter.get());
    launch.params = Params::of(parameters);
    return {[counter, task = job_task(device, function, launch, arguments)] { task.enqueue(); }};
}

}  // namespace bench4xpu::cuda

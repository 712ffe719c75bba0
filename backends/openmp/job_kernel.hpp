// Runs a portable kernel body: groups are shared among the cores, and a group's jobs take turns.
#pragma once

#include <utility>

#include "backends/openmp/runtime.hpp"
#include "core/portable/job.hpp"

namespace bench4xpu::openmp {

template <auto Body, class Parameters, class... Elements>
Task job_task(Device& device, void (* /*signature*/)(Job, Parameters, Elements*...),
              const Launch& launch, Buffers buffers) {
    const auto parameters = launch.params.as<Parameters>();
    const Shape shape = launch.shape;
    const auto with_pointers = [&](Elements*... pointers) -> Task {
        return {[=, &device] {
            device.for_each_group(shape.groups, [&](std::uint64_t group) {
                Job job = first_job_of(shape);
                for (std::uint64_t thread = 0; thread < shape.threads; ++thread) {
                    job.slot = group * shape.threads + thread;
                    Body(job, parameters, pointers...);
                }
            });
        }};
    };
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        return with_pointers(pointer<Elements>(buffers[Index])...);
    }
    (std::index_sequence_for<Elements...>{});
}

template <auto Body>
Kernel plain_kernel(Device& device) {
    KernelInfo info = device.any_shape();
    info.lanes = 1;
    return {info, [&device](const Launch& launch, Buffers buffers) {
                return job_task<Body>(device, Body, launch, buffers);
            }};
}

}  // namespace bench4xpu::openmp

// Splutter in shared memory; workloads/splutter/tally.inc holds the layout and the limit.
#include "backends/cuda/job_kernel.cuh"
#include "workloads/paired_mwc.h"
#include "workloads/splutter/tally_planner.hpp"

namespace bench4xpu::cuda::tally {
namespace {

__device__ void increment_local(u32* counter) {
    atomicAdd(counter, 1);
}

__device__ void group_barrier() {
    __syncthreads();
}

#define B4X_LOCAL
#include "workloads/splutter/tally.inc"
#undef B4X_LOCAL

template <u32 Rule>
__global__ void __launch_bounds__(1024)
    tally_block(Job job, TallyPlan plan, u32* histogram, u32* cell_sums) {
    extern __shared__ u32 tally_table[];
    tally_group(job, plan, Rule, threadIdx.x, blockDim.x, tally_table, histogram, cell_sums);
}

Kernel load_tally(Device& device, const KernelName& name) {
    static constexpr std::array kByRule{tally_block<kTallyMask>, tally_block<kTallyModulo>,
                                        tally_block<kTallySlice>};
    const std::size_t most_bytes = device.properties.sharedMemPerBlockOptin;
    KernelInfo info;
    for (const auto function : kByRule) {
        info = kernel_info(reinterpret_cast<const void*>(function), 1024, most_bytes);
    }
    const Kernel in_place = KernelTable<Device>::instance().load(device, name, Variant::Plain);
    return {info, [=, &device](Launch launch, Buffers buffers) {
                const auto plan = plan_group_tally(launch, most_bytes);
                if (!plan) {
                    return in_place.bind(launch, buffers);
                }
                launch.params = Params::of(*plan);
                return job_task(device, kByRule.at(plan->rule), launch, buffers,
                                tally_bytes(*plan));
            }};
}

const Registration kTally("splutter", Variant::Tuned, load_tally);

}  // namespace
}  // namespace bench4xpu::cuda::tally

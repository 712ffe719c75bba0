// Multi-spin Metropolis; workloads/metropolis/multispin/walk.h holds the tiling and the limit.
#include "backends/cuda/job_kernel.cuh"
#include "workloads/metropolis/multispin/planner.hpp"
#include "workloads/metropolis/multispin/walk.h"

namespace bench4xpu::cuda {
namespace {

template <bool Ferromagnet>
__global__ void __launch_bounds__(1024, 1)
    multispin_half_sweep(Job /*job*/, const __grid_constant__ MultispinPlan plan, const u32* before,
                         const u32* neighbours, u32* after) {
    walk_tiles(&plan, Ferromagnet, blockIdx.x, blockDim.x, threadIdx.x, before, neighbours, after);
}

Kernel load_multispin(Device& device, const KernelName& /*name*/) {
    return {kernel_info(reinterpret_cast<const void*>(multispin_half_sweep<true>), 1024),
            [&device](Launch launch, Buffers buffers) {
                const MultispinPlan plan = plan_column_walks(launch);
                launch.params = Params::of(plan);
                return job_task(device,
                                plan.ferromagnet != 0 ? multispin_half_sweep<true>
                                                      : multispin_half_sweep<false>,
                                launch, buffers);
            }};
}

const Registration kMultispin("metropolis", Variant::Tuned, load_multispin);

}  // namespace
}  // namespace bench4xpu::cuda

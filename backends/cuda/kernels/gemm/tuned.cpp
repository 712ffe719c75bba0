// The tuned GEMM: whichever of our kernels is fastest for the shape and the number of groups.
#include "backends/cuda/kernels/gemm/tuned.hpp"

namespace bench4xpu::cuda::gemm {
namespace {

Task bind_tuned(Device& device, const Launch& launch, Buffers buffers) {
    const Product product = product_of(launch, buffers);
    const Team team{&device, static_cast<std::uint32_t>(launch.shape.groups),
                    loaded_instructions()};
    Candidates candidates;
    add_wgmma_kernels(candidates, product, team);
    add_mma_kernels(candidates, product, team);
    add_fma_kernels(candidates, product, team);
    const Candidate best = fastest(std::move(candidates), *device.context);
    return {.enqueue = best.enqueue, .details = [name = best.name] {
                return Fields{{"kernel", name}};
            }};
}

const Registration kTunedGemm("gemm", Variant::Tuned, [](Device& device, const KernelName&) {
    // Every kernel fills an SM with one group, in which 256 threads multiply.
    return Kernel{{.max_threads = 256, .group_threads = 256, .resident_groups = 1},
                  std::bind_front(bind_tuned, std::ref(device))};
});

}  // namespace
}  // namespace bench4xpu::cuda::gemm

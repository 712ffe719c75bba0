// The tuned GEMM: whichever of our kernels is fastest for the shape and the number of groups.
#include "backends/cuda/kernels/gemm/tuned.hpp"

namespace bench4xpu::cuda::gemm {

Candidates tuned_kernels(const Device& device, const Product& product, std::uint32_t groups) {
    device.make_current();
    const Team team{&device, groups, loaded_instructions()};
    Candidates candidates;
    add_wgmma_kernels(candidates, product, team);
    add_mma_kernels(candidates, product, team);
    add_fma_kernels(candidates, product, team);
    return candidates;
}

namespace {

Task bind_tuned(Device& device, const Launch& launch, Buffers buffers) {
    const Candidate best = fastest(
        tuned_kernels(device, product_of(launch, buffers), launch.shape.groups), *device.context);
    return {.enqueue = best.enqueue, .details = [name = best.name] {
                return Fields{{"kernel", name}};
            }};
}

const Registration kTunedGemm("gemm", Variant::Tuned, [](Device& device, const KernelName&) {
    // Every kernel is laid out for one group on an SM, in which up to 256 threads multiply.
    return Kernel{{.max_threads = 256, .group_threads = 256, .resident_groups = 1},
                  std::bind_front(bind_tuned, std::ref(device))};
});

}  // namespace
}  // namespace bench4xpu::cuda::gemm

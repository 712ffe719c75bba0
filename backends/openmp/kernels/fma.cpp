// Tuned fma. A group's threads are a vector's lanes, and each chain has a register. The
// multiply-add units limit it. This file is built with contraction on, which is what fuses the
// arithmetic.
#include "backends/openmp/runtime.hpp"
#include "backends/openmp/vector.hpp"
#include "workloads/fma/params.h"

namespace bench4xpu::openmp {
namespace {

/// Runs a vector's worth of jobs, and keeps the results of the first `count`.
template <class Number>
void fma_jobs(const FmaParams& params, std::uint64_t first_job, std::uint64_t count, u32* sums) {
    using Lanes = Vector<Number>;
    const auto everywhere = [](i32 number) { return Lanes{} + static_cast<Number>(number); };
    Lanes starts{};
    for (std::size_t lane = 0; lane < kLanes<Number>; ++lane) {
        starts[lane] = static_cast<Number>(fma_start(first_job + lane, 0));
    }
    Lanes chains[kFmaChains];
#pragma GCC unroll 12
    for (i32 chain = 0; chain < kFmaChains; ++chain) {
        chains[chain] = starts + everywhere(chain);
    }
    const Lanes factor = everywhere(params.factor);
    const Lanes odd = everywhere(params.odd);
    const Lanes even = everywhere(params.even);
    const auto step = [&](Lanes addend) {
#pragma GCC unroll 12
        for (Lanes& chain : chains) {
            chain = chain * factor + addend;
        }
    };
    for (std::uint64_t round = 1; round <= params.rounds; ++round) {
        for (i32 steps = 2; steps < kFmaSteps; steps += 2) {
            step(odd);
            step(even);
        }
        step(odd);
        step(everywhere(round % kFmaPeriod == 0 ? params.wrapping : params.closing));
    }
    Lanes total{};
#pragma GCC unroll 12
    for (const Lanes& chain : chains) {
        total += chain;
    }
    for (std::uint64_t lane = 0; lane < count; ++lane) {
        sums[lane] = static_cast<u32>(total[lane]);
    }
}

template <class Number>
Kernel fma_kernel(Device& device) {
    KernelInfo info = device.any_shape();
    info.lanes = kLanes<Number>;
    return {info, [&device](const Launch& launch, Buffers buffers) -> Task {
                return {[&device, params = launch.params.as<FmaParams>(), shape = launch.shape,
                         sums = pointer<u32>(buffers[0])] {
                    device.for_each_group_balanced(shape.groups, [&](std::uint64_t group) {
                        const std::uint64_t end = (group + 1) * shape.threads;
                        for (auto slot = group * shape.threads; slot < end;
                             slot += kLanes<Number>) {
                            fma_jobs<Number>(params, shape.first_job + slot,
                                             std::min<std::uint64_t>(kLanes<Number>, end - slot),
                                             sums + slot);
                        }
                    });
                }};
            }};
}

const Registration kTunedFma("fma", Variant::Tuned, [](Device& device, const KernelName& name) {
    if (name.has("fp16") || name.has("bf16")) {
        throw Unsupported("this CPU build has no " + name.tags.at(0) + " arithmetic");
    }
    return name.has("fp32")    ? fma_kernel<float>(device)
           : name.has("fp64")  ? fma_kernel<double>(device)
           : name.has("int32") ? fma_kernel<i32>(device)
                               : fma_kernel<i64>(device);
});

}  // namespace
}  // namespace bench4xpu::openmp

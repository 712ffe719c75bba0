// Tuned fma. A round is unrolled whole, so that under 1% of the instructions are not multiply-adds,
// and 16-bit chains go two to a register. The arithmetic units limit it.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "backends/cuda/job_kernel.cuh"
#include "workloads/fma/params.h"

namespace bench4xpu::cuda {
namespace {

/// A register that holds one chain.
template <class Number>
struct OneChain {
    static constexpr int kChains = 1;
    Number value;

    __device__ static OneChain of(i32 first, i32 /*second*/) {
        return {static_cast<Number>(first)};
    }
    __device__ i32 sum() const { return static_cast<i32>(value); }
    __device__ void step(OneChain factor, OneChain addend) {
        value = value * factor.value + addend.value;
    }
};

/// A register that holds two.
template <class Pair>
struct TwoChains {
    static constexpr int kChains = 2;
    Pair value;

    __device__ static TwoChains of(i32 first, i32 second) {
        return {Pair(static_cast<float>(first), static_cast<float>(second))};
    }
    __device__ i32 sum() const {
        return static_cast<i32>(__low2float(value) + __high2float(value));
    }
    __device__ void step([[maybe_unused]] TwoChains factor, [[maybe_unused]] TwoChains addend) {
#if __CUDA_ARCH__ < 800
        if constexpr (std::is_same_v<Pair, __half2>)  // the host refuses bf16 on these cards
#endif
        {
            value = __hfma2(value, factor.value, addend.value);
        }
    }
};

template <class Register>
__global__ __launch_bounds__(1024) void fma_rounds(Job job, FmaParams params, u32* sums) {
    const auto everywhere = [](i32 number) { return Register::of(number, number); };
    Register chains[kFmaChains / Register::kChains];
    i32 start = fma_start(job_index(job), 0);
    for (Register& chain : chains) {
        chain = Register::of(start, start + 1);
        start += Register::kChains;
    }
    const Register factor = everywhere(params.factor);
    const Register closing = everywhere(params.closing);
    const Register wrapping = everywhere(params.wrapping);
    // As immediates: a third register operand costs 8% in fp64.
    const Register odd = everywhere(kFmaOdd);
    const Register even = everywhere(kFmaOdd + 1);
    for (u64 done = 0; done < params.rounds; done += kFmaPeriod) {
        const u32 rounds = min(params.rounds - done, u64{kFmaPeriod});
#pragma unroll 1
        for (u32 round = 1; round <= rounds; ++round) {
            const Register last = round == kFmaPeriod ? wrapping : closing;
#pragma unroll
            for (int step = 1; step <= kFmaSteps; ++step) {
#pragma unroll
                for (Register& chain : chains) {
                    chain.step(factor, step == kFmaSteps ? last : step % 2 == 1 ? odd : even);
                }
            }
        }
    }
    i32 sum = 0;
    for (const Register& chain : chains) {
        sum += chain.sum();
    }
    sums[job_slot(job)] = sum;
}

const Registration kTunedFma("fma", Variant::Tuned, [](Device& device, const KernelName& name) {
    if (name.has("bf16") && device.architecture() < 80) {
        throw Unsupported("bf16 arithmetic needs an Ampere card or a later one");
    }
    return job_kernel(device, name.has("fp32")    ? fma_rounds<OneChain<float>>
                              : name.has("fp64")  ? fma_rounds<OneChain<double>>
                              : name.has("int32") ? fma_rounds<OneChain<i32>>
                              : name.has("int64") ? fma_rounds<OneChain<i64>>
                              : name.has("fp16")  ? fma_rounds<TwoChains<__half2>>
                                                  : fma_rounds<TwoChains<__nv_bfloat162>>);
});

}  // namespace
}  // namespace bench4xpu::cuda

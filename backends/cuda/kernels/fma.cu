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

    __host__ __device__ static OneChain of(i32 first, i32 /*second*/) {
        return {static_cast<Number>(first)};
    }
    __device__ i32 sum() const { return static_cast<i32>(value); }
    __device__ void step(OneChain factor, OneChain addend) {
        value = value * factor.value + addend.value;
    }
};

/// A register that holds two. It keeps them as `Raw`, since a `Pair` may not be copied as bytes.
template <class Pair, class Raw>
struct TwoChains {
    static constexpr int kChains = 2;
    Raw value;

    __host__ __device__ static TwoChains of(i32 first, i32 second) {
        return {static_cast<Raw>(Pair(static_cast<float>(first), static_cast<float>(second)))};
    }
    __device__ i32 sum() const {
        return static_cast<i32>(__low2float(Pair(value)) + __high2float(Pair(value)));
    }
    __device__ void step([[maybe_unused]] TwoChains factor, [[maybe_unused]] TwoChains addend) {
#if __CUDA_ARCH__ < 800
        if constexpr (std::is_same_v<Pair, __half2>)  // the host refuses bf16 on these cards
#endif
        {
            value = __hfma2(Pair(value), Pair(factor.value), Pair(addend.value));
        }
    }
};

/// The constants in the register's own format, so that an instruction can take one straight from
/// the parameters. Three register operands cost 8% in fp64.
template <class Register>
struct TypedFmaParams {
    u64 rounds;
    Register factor, odd, even, closing, wrapping;
};

template <class Register>
__global__ __launch_bounds__(1024) void fma_rounds(Job job, TypedFmaParams<Register> params,
                                                   u32* sums) {
    Register chains[kFmaChains / Register::kChains];
    i32 start = fma_start(job_index(job), 0);
    for (Register& chain : chains) {
        chain = Register::of(start, start + 1);
        start += Register::kChains;
    }
    for (u64 done = 0; done < params.rounds; done += kFmaPeriod) {
        const u32 rounds = min(params.rounds - done, u64{kFmaPeriod});
#pragma unroll 1
        for (u32 round = 1; round <= rounds; ++round) {
            const Register last = round == kFmaPeriod ? params.wrapping : params.closing;
#pragma unroll
            for (int step = 1; step <= kFmaSteps; ++step) {
#pragma unroll
                for (Register& chain : chains) {
                    chain.step(params.factor, step == kFmaSteps ? last
                                              : step % 2 == 1   ? params.odd
                                                                : params.even);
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

template <class Register>
Kernel fma_kernel(Device& device) {
    Kernel kernel = job_kernel(device, fma_rounds<Register>);
    kernel.bind = [bind = kernel.bind](Launch launch, Buffers buffers) {
        const auto given = launch.params.as<FmaParams>();
        const auto typed = [](i32 number) { return Register::of(number, number); };
        launch.params = Params::of(TypedFmaParams<Register>{
            given.rounds, typed(given.factor), typed(given.odd), typed(given.even),
            typed(given.closing), typed(given.wrapping)});
        return bind(launch, buffers);
    };
    return kernel;
}

const Registration kTunedFma("fma", Variant::Tuned, [](Device& device, const KernelName& name) {
    if (name.has("bf16") && device.architecture() < 80) {
        throw Unsupported("bf16 arithmetic needs an Ampere card or a later one");
    }
    return name.has("fp32")    ? fma_kernel<OneChain<float>>(device)
           : name.has("fp64")  ? fma_kernel<OneChain<double>>(device)
           : name.has("int32") ? fma_kernel<OneChain<i32>>(device)
           : name.has("int64") ? fma_kernel<OneChain<i64>>(device)
           : name.has("fp16")  ? fma_kernel<TwoChains<__half2, __half2_raw>>(device)
                               : fma_kernel<TwoChains<__nv_bfloat162, __nv_bfloat162_raw>>(device);
});

}  // namespace
}  // namespace bench4xpu::cuda

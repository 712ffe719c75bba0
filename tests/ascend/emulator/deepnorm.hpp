// The DeepNorm kernel API in float, with the ways in which it surprises its callers.
#pragma once

#include <cstdint>

#include "tests/ascend/emulator/tensors.hpp"

namespace AscendC::tiling {

/// Opaque to kernels, so only its size is the vendor's.
struct DeepNormTiling {
    std::uint32_t rows = 0;
    std::uint32_t padded_length = 0;
    std::uint32_t length = 0;
    std::uint32_t scratch_bytes = 0;
    std::uint32_t basic_block = 0;
    std::uint32_t modified = 0;
    std::uint32_t unused[20] = {};
};

}  // namespace AscendC::tiling

namespace ascend_emulator {

struct DeepNormOperands {
    Place y, mean, variance, x, gx, beta, gamma, scratch;
};

void deep_norm(const DeepNormOperands& operands, float alpha, float epsilon, bool basic_block,
               AscendC::tiling::DeepNormTiling& tiling);

}  // namespace ascend_emulator

namespace AscendC {

/// The manual calls the third tensor `rstd`, but it receives the variance.
template <class T, bool ReuseSource = false, bool BasicBlock = false>
void DeepNorm(const LocalTensor<T>& y, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
              const LocalTensor<T>& x, const LocalTensor<T>& gx, const LocalTensor<T>& beta,
              const LocalTensor<T>& gamma, const LocalTensor<std::uint8_t>& scratch, T alpha,
              T epsilon, tiling::DeepNormTiling& tiling) {
    static_assert(std::is_same_v<T, float> && !ReuseSource, "this form is not emulated");
    ascend_emulator::deep_norm({y.place, mean.place, variance.place, x.place, gx.place, beta.place,
                                gamma.place, scratch.place},
                               alpha, epsilon, BasicBlock, tiling);
}

}  // namespace AscendC

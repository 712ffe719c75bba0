// A DeepNorm problem's settings, and its inputs as a pure function of their position.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/names.hpp"
#include "core/types.hpp"

namespace bench4xpu::deepnorm {

enum class Case {
    Random,  ///< each row has a mean and a deviation of its own, both near 1
    Offset,  ///< the mean dwarfs the deviation, as far as the type can hold both
    Huawei,  ///< the ramps of the Ascend C sample
};

constexpr Names<3> names(Case /*unused*/) {
    return {"random", "offset", "huawei"};
}

/// The tensors' places in the recipe, and among a kernel's buffers.
enum Operand : std::size_t { kX, kGx, kGamma, kBeta, kY, kMean, kVariance };

struct Settings {
    Type type = Type::Fp32;
    Case inputs = Case::Random;
    std::uint64_t batch = 1;
    std::uint64_t sequence = 1;
    std::uint64_t width = 1;
    float alpha = 1;
    float epsilon = 1;

    bool operator==(const Settings&) const = default;
};

inline constexpr Settings kHuaweiSample{Type::Fp32, Case::Huawei, 4, 16, 64, -5.5F, 65504};

/// An input before it is rounded to the type. gamma and beta have only row 0.
float unrounded_input(const Settings& settings, Operand operand, std::uint64_t row,
                      std::uint64_t column);

/// The bit pattern of a value in fp16 or bf16, and back.
std::uint16_t narrow(Type type, float value);
float widen(Type type, std::uint16_t bits);

}  // namespace bench4xpu::deepnorm

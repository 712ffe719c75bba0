#include "workloads/deepnorm/inputs.hpp"

#include "core/portable/narrow_floats.h"
#include "core/random.hpp"
#include "workloads/elements.hpp"

namespace bench4xpu::deepnorm {
namespace {

inline float unrounded_input(const Settings& settings, Operand operand, std::uint64_t row,
                             std::uint64_t column) {
    const std::uint64_t index = row * settings.width + column;
    if (settings.inputs == Case::Huawei) {
        return static_cast<float>(index % 4096);
    }
    const auto noise = static_cast<float>(random_signed_unit(operand, index));
    if (operand == kGamma || operand == kBeta) {
        return operand == kGamma ? 1 + noise / 2 : noise;
    }
    // Neighbouring rows differ in both moments, so that statistics taken from the wrong one show.
    const float deviation = 0.5F + static_cast<float>(row & 7U) / 4;
    float mean = static_cast<float>((row * 5 + operand) & 15U) / 8 - 1;
    if (settings.inputs == Case::Offset) {
        mean += settings.type == Type::Fp32 ? 10'000 : settings.type == Type::Fp16 ? 250 : 30;
        // A kernel that takes a row's first value for its mean must cope with an outlier there.
        mean += column == 0 && row % 4 == 3 ? 1000 : 0;
    }
    return mean + deviation * noise;
}

std::uint16_t narrow(Type type, float value) {
    return type == Type::Fp16 ? float_to_fp16(value) : float_to_bf16(value);
}

}  // namespace

float input_value(const Settings& settings, Operand operand, std::uint64_t row,
                  std::uint64_t column) {
    const float value = unrounded_input(settings, operand, row, column);
    return settings.type == Type::Fp32 ? value : widen(settings.type, narrow(settings.type, value));
}

void write_inputs(const Settings& settings, Operand operand, std::uint64_t first,
                  std::span<std::byte> into) {
    std::uint64_t row = first / settings.width;
    std::uint64_t column = first % settings.width;
    const auto next = [&](std::uint64_t /*element*/) {
        if (column == settings.width) {
            column = 0;
            ++row;
        }
        return unrounded_input(settings, operand, row, column++);
    };
    if (settings.type == Type::Fp32) {
        fill_elements(into, first, next);
    } else {
        fill_elements(into, first,
                      [&](auto element) { return narrow(settings.type, next(element)); });
    }
}

float widen(Type type, std::uint16_t bits) {
    return type == Type::Fp16 ? fp16_to_float(bits) : bf16_to_float(bits);
}

}  // namespace bench4xpu::deepnorm

#include "tests/ascend/emulator/tensors.hpp"

#include "core/portable/narrow_floats.h"

half::half(float value) : bits(bench4xpu::float_to_fp16(value)) {}

half::operator float() const {
    return bench4xpu::fp16_to_float(bits);
}

bfloat16_t::bfloat16_t(float value) : bits(bench4xpu::float_to_bf16(value)) {}

bfloat16_t::operator float() const {
    return bench4xpu::bf16_to_float(bits);
}

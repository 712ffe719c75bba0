// A DPU description and what follows from it, as text and as JSON.
#pragma once

#include <string>

#include "plan/dpu/analysis.hpp"

namespace bench4xpu::dpu {

/// Without the warnings, which belong on standard error.
std::string description_text(const Description& description, const Analysis& analysis);

std::string description_json(const Description& description, const Analysis& analysis);

}  // namespace bench4xpu::dpu

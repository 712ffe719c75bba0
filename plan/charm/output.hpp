// A CHARM plan as text and as JSON, labelled as the estimate that it is.
#pragma once

#include <string>

#include "plan/charm/partition.hpp"

namespace bench4xpu::charm {

std::string plan_text(const Model& model, const Request& request, const Plan& plan);
std::string plan_json(const Model& model, const Request& request, const Plan& plan);

}  // namespace bench4xpu::charm

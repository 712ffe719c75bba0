// A measured plan as text and as JSON: predicted beside measured, and whether it pays.
#pragma once

#include <string>

#include "plan/measured/planner.hpp"

namespace bench4xpu {

std::string measured_plan_text(const ModelJob& job, const MeasuredPlan& plan);
std::string measured_plan_json(const ModelJob& job, const MeasuredPlan& plan);

}  // namespace bench4xpu

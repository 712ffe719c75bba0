// The four lines that the original scripts print under -f: unweighted and unbounded fits.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "fit/models.hpp"

namespace bench4xpu::fit {

/// Amdahl, reduced Amdahl, Mylq and second-order Mylq, normalised by the first point's time.
std::vector<std::string> legacy_lines(std::span<const Observation> points);

}  // namespace bench4xpu::fit

// Which of several like devices stand out from the rest.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "core/measure/point.hpp"

namespace bench4xpu {

/// Of two, neither is the odd one.
inline constexpr std::size_t kFewestPeers = 3;

inline constexpr std::string_view kOutlierRule =
    "An outlier lies more than 3.5 robust standard deviations (from the median absolute deviation) "
    "from the median of at least 3 like devices, and more than 5% beyond its own 95% interval.";

struct Outlier {
    std::size_t index = 0;
    double ratio = 1;  ///< its rate over the median
};

/// By rate, slowest first. The points are ok, and have done some work.
std::vector<Outlier> find_outliers(std::span<const Point* const> points);

}  // namespace bench4xpu

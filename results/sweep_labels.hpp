// Short names for sweeps that are shown side by side.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "results/record.hpp"

namespace bench4xpu {

using SweepList = std::vector<std::reference_wrapper<const Sweep>>;

/// One label per sweep, which holds what tells it from the others. The facet called `ignored`, such
/// as `variant`, plays no part.
std::vector<std::string> sweep_labels(const SweepList& sweeps, std::string_view ignored = {});

inline std::vector<std::string> sweep_labels(const std::vector<Sweep>& sweeps,
                                             std::string_view ignored = {}) {
    return sweep_labels(SweepList(sweeps.begin(), sweeps.end()), ignored);
}

}  // namespace bench4xpu

// The Ising model that a sweep simulates: E = -J (sum over bonds of s s') - B (sum of s).
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "workloads/metropolis/params.h"
#include "workloads/seed.hpp"

namespace bench4xpu {

struct IsingModel {
    double temperature = 2;
    double coupling = 1;
    double field = 0;
    Seed seed;

    /// 2^28 times the probability of a flip, rounded down.
    [[nodiscard]] u32 threshold(bool is_down, u32 neighbours_down) const;

    [[nodiscard]] PhiloxKey key() const;
};

/// One text per temperature in a list of `T` and `FIRST:LAST:STEP`, whose ends are included.
std::vector<std::string> expand_temperatures(std::string_view text);

}  // namespace bench4xpu

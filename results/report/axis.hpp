// An axis: where values fall along it, and the round values that it labels.
#pragma once

#include <limits>
#include <string>
#include <vector>

namespace bench4xpu::report {

enum class Unit { Plain, Prefixed, Jobs, Seconds, Percent };

/// As short as it can be: `2.5`, `100G`, `64Ki`, `10 ms`, `25%`.
std::string tick_label(double value, Unit unit);

struct Axis {
    std::string title;
    Unit unit = Unit::Plain;
    bool logarithmic = true;
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    /// Whether the value has a place on this kind of axis.
    [[nodiscard]] bool takes(double value) const;

    /// Widens the range to hold the value, if the axis takes it.
    void include(double value);

    /// Ends the widening: leaves a margin, and gives an empty or a single value some range.
    void pad();

    /// 0 at `low` and 1 at `high`. What lies far outside is brought nearer, but stays outside.
    [[nodiscard]] double position(double value) const;

    /// Round values within the range, about `most` of them at most.
    [[nodiscard]] std::vector<double> ticks(double most) const;
};

}  // namespace bench4xpu::report

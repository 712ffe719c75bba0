// Gathers loose measurements, in any order, into sweeps. Those at one job count are its samples.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/record/record.hpp"

namespace bench4xpu {

/// Whether a time, a rate or a job count can be fitted: positive, and far from overflowing.
bool is_usable_quantity(double value);
inline constexpr std::string_view kUsableQuantities = "from 1e-18 to 1e19";

/// A sweep that claims no variant, style or timing, since another program measured it.
Sweep foreign_sweep(std::string name, bool weak = false);

/// A point with no time yet. A job count that is not whole is kept in the `load` detail.
Point foreign_point(double jobs);

/// For a point of which only the median is known.
Summary bare_median(double median_s);

/// Throws an InputError for a record past the stated limits.
void check_import_size(std::size_t sweeps, std::size_t points, std::string_view source);

class SampleCollector {
public:
    /// Every sweep starts as a copy of `pattern`. The values are times, or else throughputs.
    SampleCollector(Sweep pattern, bool throughput, std::string_view source);

    void add(const std::string& series, double jobs, double value);

    /// For a point whose samples are not known.
    void add(const std::string& series, double jobs, const Summary& time);

    /// Whether the point has a measurement, and no failure.
    [[nodiscard]] bool has(const std::string& series, double jobs) const;

    /// One failure takes the time away from its whole point.
    void fail(const std::string& series, double jobs, Status status, std::string reason);

    /// Sweeps in the order in which they first came, their points by rising job count.
    [[nodiscard]] Record finish() const;

private:
    struct Measurements {
        std::vector<double> values;
        std::optional<Summary> summary;
        Status status = Status::Ok;
        std::string reason;
    };

    Measurements& at(const std::string& series, double jobs);
    [[nodiscard]] Point point_of(double jobs, const Measurements& measured) const;

    Sweep m_pattern;
    bool m_throughput;
    std::string m_source;
    std::vector<std::string> m_order;
    std::map<std::string, std::map<double, Measurements>> m_series;
    std::size_t m_points = 0;
};

}  // namespace bench4xpu

#include "results/import/collector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/errors.hpp"
#include "core/limits.hpp"

namespace bench4xpu {

bool is_usable_quantity(double value) {
    return value >= 1e-18 && value <= 1e19;
}

Sweep foreign_sweep(std::string name, bool weak) {
    return {.workload = std::move(name),
            .scaling = weak ? "weak" : "strong",
            .timing = "",
            .rate_unit = "runs/s"};
}

Point foreign_point(double jobs) {
    const auto whole = static_cast<std::uint64_t>(std::max(std::round(jobs), 1.0));
    Point point{.jobs = whole, .groups = whole, .work = 1};
    if (static_cast<double>(whole) != jobs) {
        point.details.push_back({"load", jobs});
    }
    return point;
}

Summary bare_median(double median_s) {
    return {median_s, median_s, 0, median_s, median_s};
}

void check_import_size(std::size_t sweeps, std::size_t points, std::string_view source) {
    if (sweeps > kMaxSweeps || points > kMaxPoints) {
        throw InputError(fmt::format("{} is too large: the limits are {} series and {} points",
                                     source, kMaxSweeps, kMaxPoints));
    }
}

SampleCollector::SampleCollector(Sweep pattern, bool throughput, std::string_view source)
    : m_pattern(std::move(pattern)), m_throughput(throughput), m_source(source) {}

SampleCollector::Measurements& SampleCollector::at(const std::string& series, double jobs) {
    const auto [points, new_series] = m_series.try_emplace(series);
    if (new_series) {
        m_order.push_back(series);
    }
    const auto [point, new_point] = points->second.try_emplace(jobs);
    m_points += new_point ? 1 : 0;
    check_import_size(m_order.size(), m_points, m_source);
    return point->second;
}

void SampleCollector::add(const std::string& series, double jobs, double value) {
    std::vector<double>& values = at(series, jobs).values;
    if (values.size() == kMaxSamples) {
        throw InputError(fmt::format("{} is too large: the limit is {} samples at one job count",
                                     m_source, kMaxSamples));
    }
    values.push_back(value);
}

void SampleCollector::add(const std::string& series, double jobs, const Summary& time) {
    at(series, jobs).summary = time;
}

bool SampleCollector::has(const std::string& series, double jobs) const {
    return m_series.contains(series) && m_series.at(series).contains(jobs) &&
           m_series.at(series).at(jobs).status == Status::Ok;
}

void SampleCollector::fail(const std::string& series, double jobs, Status status,
                           std::string reason) {
    Measurements& measured = at(series, jobs);
    measured.status = status;
    measured.reason = std::move(reason);
}

Point SampleCollector::point_of(double jobs, const Measurements& measured) const {
    Point point = foreign_point(jobs);
    point.status = measured.status;
    point.reason = measured.reason;
    point.work = m_pattern.scaling == "weak" ? jobs : 1;
    if (!point.ok()) {
        return point;
    }
    if (measured.summary) {
        point.time = *measured.summary;
        return point;
    }
    for (const double value : measured.values) {
        point.samples_s.push_back(m_throughput ? point.work / value : value);
    }
    point.time = summarize(point.samples_s);
    if (m_throughput) {
        // Halfway between two times is not halfway between their throughputs.
        point.time.median_s = point.work / median(measured.values);
    }
    return point;
}

Record SampleCollector::finish() const {
    if (m_order.empty()) {
        throw InputError(m_source + " holds no measurement");
    }
    Record record{.complete = true};
    for (const std::string& series : m_order) {
        Sweep& sweep = record.sweeps.emplace_back(m_pattern);
        sweep.workload = series.empty() ? m_pattern.workload : series;
        for (const auto& [jobs, measured] : m_series.at(series)) {
            sweep.points.push_back(point_of(jobs, measured));
        }
    }
    return record;
}

}  // namespace bench4xpu

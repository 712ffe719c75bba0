#include "results/analysis/serial_fraction.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "results/analysis/conclusion.hpp"
#include "results/analysis/cores.hpp"
#include "results/analysis/occupancy.hpp"
#include "results/text/units.hpp"

namespace bench4xpu {
namespace {

/// Two points fit any serial fraction, whatever it was that slowed the second.
constexpr double kFewestJobCounts = 3;
/// An interval wider than this, and than the estimate itself, says nothing.
constexpr double kWidestInterval = 0.05;
/// A fraction from here up is given only if its interval leaves out 0.
constexpr double kNoticeableFraction = 0.01;
constexpr double kNegligibleFraction = 1e-4;

double unsaturated_jobs(const Analysis& analysis) {
    const fit::Fit* best = analysis.best_fit();
    const fit::Coefficient* shared = best != nullptr ? best->find("shared_jobs") : nullptr;
    return std::min(shared != nullptr ? shared->value / 2 : fit::kUnbounded,
                    analysis.width > 0 ? analysis.width : fit::kUnbounded);
}

std::vector<std::size_t> unsaturated_points(const Sweep& sweep, const Analysis& analysis) {
    const fit::Fit* best = analysis.best_fit();
    const bool fitted = best != nullptr && best->model() == fit::Model::Occupancy;
    const std::optional<fit::Layout> layout = fitted ? best->curve.layout : device_layout(sweep);
    std::vector<std::size_t> points = layout ? measured_points(sweep) : fastest_points(sweep);
    // A CPU runs a group of one thread as scalar code, which other groups do not compare with.
    const auto is_scalar = [&](std::size_t index) { return sweep.points[index].threads == 1; };
    if (layout && sweep.device.alu == Alu::Cpu && sweep.job_meaning == "thread" &&
        !std::ranges::all_of(points, is_scalar)) {
        std::erase_if(points, is_scalar);
    }
    const double most_jobs = unsaturated_jobs(analysis);
    const auto load_at = [&](std::size_t index) {
        return layout ? fit::load_of(*layout, observation_of(sweep, sweep.points[index]))
                      : fit::Load();
    };
    // Points of equal depth are slowed alike, so it need not be 1.
    const double least_depth =
        load_at(std::ranges::min(points, {}, [&](auto i) { return load_at(i).depth; })).depth;
    std::erase_if(points, [&](std::size_t index) {
        const Point& point = sweep.points[index];
        const fit::Load load = load_at(index);
        return axis_value(sweep, point) > most_jobs || load.waves > 1 || load.depth > least_depth ||
               !on_equal_cores(sweep, point);
    });
    return points;
}

std::string advice_for_more_points(const Sweep& sweep, const Analysis& analysis) {
    const std::optional<fit::Layout> layout = device_layout(sweep);
    if (!layout || analysis.width >= kFewestJobCounts || sweep.job_meaning != "thread") {
        const double most = std::floor(unsaturated_jobs(analysis));
        return "measure more of them" + (std::isfinite(most) && most >= kFewestJobCounts
                                             ? ", up to " + format_jobs(most)
                                             : "");
    }
    if (sweep.para == "Blocks") {
        return "try --para Hybrid";
    }
    return layout->units >= kFewestJobCounts ? "try --para Blocks" : "that takes more cores";
}

std::string law_name(fit::Model model) {
    return model == fit::Model::Amdahl ? "Amdahl"
           : model == fit::Model::Mylq ? "Mylq"
                                       : "Gustafson";
}

}  // namespace

fit::Series unsaturated_series(const Sweep& sweep, const Analysis& analysis) {
    return series_of(sweep, unsaturated_points(sweep, analysis));
}

SerialFraction serial_fraction_of(const Sweep& sweep, const Analysis& analysis) {
    const auto withheld = [](const std::string& reason, std::string_view advice) {
        return SerialFraction{
            {}, fmt::format("Serial fraction: unknown, since {}; {}.", reason, advice)};
    };
    const std::vector<std::size_t> used = unsaturated_points(sweep, analysis);
    const fit::Series series = series_of(sweep, used);
    if (analysis.busy ||
        std::ranges::any_of(used, [&](auto i) { return was_busy(sweep.points[i]); })) {
        return withheld("the machine was busy", "run again when it is idle");
    }
    const bool all = series.points.size() == measured_points(sweep).size();
    const char* steadier = sweep.is_imported() ? "measure more counts, and repeat each"
                                               : "try a larger -i or -r on an idle machine";
    if (fit::job_counts(series.points) < kFewestJobCounts) {
        if (!analysis.best && !analysis.fits.empty() && sweep.width == 0) {
            return withheld("no law fits the times", steadier);
        }
        return withheld(fmt::format("it takes 3 {} counts{}", sweep.varies_ranks() ? "rank" : "job",
                                    all ? "" : " before saturation"),
                        advice_for_more_points(sweep, analysis));
    }
    const std::string points =
        all ? fmt::format("all {} points", format_count(series.points.size()))
            : fmt::format("the {} points before saturation", format_count(series.points.size()));
    const std::optional<fit::Fit> law = fit::fit_serial_fraction(series);
    // Where no law fits the whole sweep, a part of it has to make a strong case.
    const double tolerated = analysis.best              ? kPoorFitError
                             : series.points.size() > 3 ? fit::kCloseFit
                                                        : 0;
    if (!law || law->relative_error > tolerated + 1e-9) {
        return withheld("no law of serial work fits the times", steadier);
    }
    const fit::Coefficient& serial = *law->find("serial_fraction");
    const auto [low, high] = serial.ci95.value_or(fit::Interval{0, 1});
    if (high - low > std::max(kWidestInterval, serial.value) ||
        (low == 0 && serial.value >= kNoticeableFraction)) {
        return withheld(
            fmt::format("the times allow {} to {}", format_percent(low), format_percent(high)),
            steadier);
    }
    const std::string figure =
        high > kNegligibleFraction
            ? fmt::format("{} (95% interval {} to {})", format_percent(serial.value),
                          format_percent(low), format_percent(high))
            : "under " + format_percent(kNegligibleFraction);
    return {serial, fmt::format("Serial fraction: {}, by {} on {}.", figure, law_name(law->model()),
                                points)};
}

}  // namespace bench4xpu

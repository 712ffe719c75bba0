// A comparison for the terminal and as JSON.
#include <fmt/format.h>

#include <algorithm>

#include "results/analysis/compare/comparison.hpp"
#include "results/record/json/writer.hpp"
#include "results/text/text_table.hpp"
#include "results/text/units.hpp"

namespace bench4xpu {
namespace {

/// Of a longer sweep, only points that changed are listed, and no more than this.
constexpr std::size_t kMostChangeRows = 256;
constexpr std::size_t kMostLoneJobs = 8;

std::string changes_table(const SweepChange& sweep) {
    TextTable table({{"ranks", Align::Right},
                     {printable(sweep.axis), Align::Right},
                     {"shape", Align::Right},
                     {"old", Align::Right},
                     {"new", Align::Right},
                     {"new / old", Align::Right},
                     {"interval", Align::Right},
                     {"verdict"}});
    const bool has_shapes =
        std::ranges::any_of(sweep.points, [](const auto& p) { return p.threads > 1; });
    std::size_t rows = 0;
    for (const PointChange& point : sweep.points) {
        const bool changed = point.verdict != Change::Same && point.verdict != Change::Unclear;
        if (rows == kMostChangeRows || (!changed && sweep.points.size() > kMostChangeRows)) {
            continue;
        }
        ++rows;
        table.add_row(
            {point.ranks > 0 ? format_count(point.ranks) : "", point.position,
             has_shapes ? fmt::format("{} x {}", point.groups, point.threads) : "",
             format_seconds(point.old_s / point.loads),
             point.new_s ? format_seconds(*point.new_s / point.loads) : "",
             point.new_s ? fmt::format("{:.3f}", *point.new_s / point.old_s) : "",
             point.interval ? fmt::format("{:.3f} to {}", point.interval->low,
                                          point.interval->high < 1000 || point.interval->low > 999
                                              ? fmt::format("{:.3f}", point.interval->high)
                                              : ">999")
                            : "",
             name_of(point.verdict) + (point.reason.empty() ? "" : " (" + point.reason + ')')});
    }
    std::string text = wrap_text(
        fmt::format("{} (runs: {} old, {} new)", sweep.label, sweep.old_runs, sweep.new_runs));
    text += rows > 0 ? table.render(2) : "";
    if (rows < sweep.points.size()) {
        text += fmt::format("  Showing {} changed points of {}; --json has them all.\n", rows,
                            format_count(sweep.points.size()));
    }
    return text + '\n';
}

std::string unmatched_lines(const std::vector<Unmatched>& unmatched) {
    std::string text = "No partner\n";
    for (const Unmatched& lone : unmatched) {
        const std::string jobs =
            lone.jobs.size() > kMostLoneJobs
                ? fmt::format("{} points", format_count(lone.jobs.size()))
                : fmt::format("{} = {}", lone.axis, fmt::join(lone.positions, ", "));
        text += wrap_text(fmt::format("{}, {}: {}", lone.label, jobs, lone.reason),
                          "  " + lone.side + ": ");
    }
    return text + '\n';
}

std::string environment_lines(const std::vector<Difference>& differences) {
    std::string text = "The environment differs\n";
    for (const auto& [name, old_value, new_value] : differences) {
        const std::string line = fmt::format("{}: {} -> {}", name, old_value, new_value);
        text += line.size() + 2 <= kTextColumns
                    ? wrap_text(line, "  ")
                    : wrap_text(name + ':', "  ") + wrap_text(old_value, "    old: ") +
                          wrap_text(new_value, "    new: ");
    }
    return text + '\n';
}

std::string verdict_sentence(const Comparison& comparison) {
    if (comparison.sweeps.empty()) {
        return "Nothing was compared.";
    }
    std::vector<std::string> counts;
    for (const Change verdict :
         {Change::Broken, Change::Slower, Change::Faster, Change::Same, Change::Unclear}) {
        if (const std::size_t count = comparison.count(verdict); count > 0) {
            counts.push_back(fmt::format("{} {}", format_count(count), name_of(verdict)));
        }
    }
    return fmt::format("{} past {:g}%: {}.",
                       comparison.regressed() ? "Regression" : "No regression shown",
                       100 * comparison.threshold, fmt::join(counts, ", "));
}

std::string sensitivity_sentence(const Comparison& comparison) {
    std::vector<double> sizes;
    for (const SweepChange& sweep : comparison.sweeps) {
        for (const PointChange& point : sweep.points) {
            if (point.detectable) {
                sizes.push_back(*point.detectable);
            }
        }
    }
    if (sizes.empty()) {
        return "";
    }
    const auto size_text = [](double size) {
        return size < 1    ? format_percent(size)
               : size < 99 ? format_number(1 + size, 2) + " times"
                           : "over 100 times";
    };
    const auto [least, most] = std::ranges::minmax(sizes);
    if (least >= 99) {
        return "These times scatter too much to show even a slowdown of 100 times.\n";
    }
    return wrap_text(
        size_text(least) == size_text(most)
            ? fmt::format("It could have seen a slowdown of {} or more.", size_text(most))
            : fmt::format("It could have seen a slowdown of {} at its steadiest point, "
                          "{} at a typical one, and {} at the noisiest.",
                          size_text(least), size_text(median(sizes)), size_text(most)));
}

void write_change(JsonWriter& json, const SweepChange& sweep, const PointChange& point) {
    json.begin_object(JsonWriter::Layout::OneLine).member("sweep", sweep.label);
    json.member(sweep.axis == "jobs" ? "jobs" : "x", point.jobs)
        .member("label", null_if_empty(point.label))
        .member("groups", point.groups)
        .member("threads", point.threads);
    if (point.ranks > 0) {
        json.member("ranks", point.ranks);
    }
    json.member("old_runs", sweep.old_runs).member("new_runs", sweep.new_runs);
    json.member("old_s", point.old_s).member("new_s", point.new_s);
    json.member("ratio", point.new_s ? std::optional(*point.new_s / point.old_s) : std::nullopt);
    json.member("ci95", point.interval
                            ? std::optional(std::vector{point.interval->low, point.interval->high})
                            : std::nullopt);
    json.member("verdict", name_of(point.verdict)).member("detectable", point.detectable);
    json.member("reason", null_if_empty(point.reason)).end();
}

}  // namespace

std::string comparison_text(const Comparison& comparison) {
    std::string text;
    for (const SweepChange& sweep : comparison.sweeps) {
        text += changes_table(sweep);
    }
    text += comparison.unmatched.empty() ? "" : unmatched_lines(comparison.unmatched);
    text += comparison.environment.empty() ? "" : environment_lines(comparison.environment);
    for (const std::string& note : comparison.notes) {
        text += wrap_text(note, "Note: ");
    }
    text += wrap_text(verdict_sentence(comparison)) + sensitivity_sentence(comparison);
    if (const auto gaps = comparison.gaps(); comparison.strict && !gaps.empty()) {
        text += wrap_text(fmt::format("--strict fails on {}.", fmt::join(gaps, "; ")));
    }
    return text;
}

std::string comparison_json(const Comparison& comparison) {
    JsonWriter json;
    json.begin_object().member("regression", comparison.regressed());
    json.member("failed", comparison.failed()).member("gaps", comparison.gaps());
    json.member("threshold", comparison.threshold).key("points").begin_array();
    for (const SweepChange& sweep : comparison.sweeps) {
        for (const PointChange& point : sweep.points) {
            write_change(json, sweep, point);
        }
    }
    json.end().key("unmatched").begin_array();
    for (const Unmatched& lone : comparison.unmatched) {
        json.begin_object(JsonWriter::Layout::OneLine).member("side", lone.side);
        json.member("sweep", lone.label)
            .member("jobs", lone.jobs)
            .member("reason", lone.reason)
            .end();
    }
    json.end().key("environment").begin_array();
    for (const auto& [name, old_value, new_value] : comparison.environment) {
        json.begin_object(JsonWriter::Layout::OneLine).member("name", name);
        json.member("old", old_value).member("new", new_value).end();
    }
    return json.end().member("notes", comparison.notes).end().take();
}

}  // namespace bench4xpu

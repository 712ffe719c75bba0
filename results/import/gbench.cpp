// The JSON of Google Benchmark.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/errors.hpp"
#include "fit/distributions.hpp"
#include "results/import/arguments.hpp"
#include "results/import/collector.hpp"
#include "results/import/doubts.hpp"
#include "results/import/readers.hpp"
#include "results/import/titles.hpp"
#include "support/parse.hpp"
#include "support/written_number.hpp"

namespace bench4xpu {
namespace {

/// `BM_sort/1024/threads:4` has the arguments 1 = 1024 and threads = 4.
NamedArguments gbench_arguments(const std::vector<std::string>& parts) {
    NamedArguments arguments;
    for (std::size_t i = 1; i < parts.size(); ++i) {
        const std::size_t colon = parts[i].find(':');
        arguments.push_back(
            {colon == std::string::npos ? std::to_string(i) : parts[i].substr(0, colon),
             parts[i].substr(colon + 1)});
    }
    return arguments;
}

std::string text_or_empty(const Json& object, std::string_view name) {
    const std::optional<Json> member = object.find(name);
    return member ? member->text() : "";
}

std::vector<std::string> gbench_name(const Json& entry) {
    return split(entry.find("run_name").value_or(entry.at("name")).text(), '/');
}

/// Each entry's name in parts. A counter such as `num_threads` takes the place of a first, unnamed
/// argument with which it goes one to one, and which so only numbers the cases.
std::vector<std::vector<std::string>> gbench_names(const std::vector<Json>& entries) {
    struct Pairing {
        std::set<std::string> arguments;
        std::set<std::string> counts;
        std::set<std::string> pairs;
    };
    std::map<std::string, Pairing> families;
    std::vector<std::vector<std::string>> names;
    std::vector<std::string> counts(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const std::vector<std::string>& parts = names.emplace_back(gbench_name(entries[i]));
        for (const auto& [name, value] : entries[i].members()) {
            if (name != "threads" && !value.is_text() && read_title(name).jobs_rank > 2) {
                counts[i] = fmt::format("{}:{}", name, value.number());
            }
        }
        if (parts.size() > 1 && is_number(parts[1]) && !counts[i].empty()) {
            Pairing& family = families[parts[0]];
            family.arguments.insert(parts[1]);
            family.counts.insert(counts[i]);
            family.pairs.insert(parts[1] + '/' + counts[i]);
        } else {
            counts[i].clear();
        }
    }
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const auto& [arguments, distinct, pairs] = families[names[i][0]];
        if (!counts[i].empty() && pairs.size() > 1 && arguments.size() == pairs.size() &&
            distinct.size() == pairs.size()) {
            names[i][1] = counts[i];
        }
    }
    return names;
}

/// For a rate by the wall clock, rate x time is one iteration's items under the older rule, and
/// grows with the threads under the newer.
std::optional<bool> counters_show_each_thread(const std::vector<Json>& entries) {
    std::map<std::vector<std::string>, std::pair<double, double>> firsts;
    for (const Json& entry : entries) {
        std::vector<std::string> name = gbench_name(entry);
        const auto rate = entry.find("items_per_second") ? entry.find("items_per_second")
                                                         : entry.find("bytes_per_second");
        const auto is_threads = [](const std::string& part) {
            return part.starts_with("threads:");
        };
        const auto is_clock = [](const auto& part) {
            return part == "real_time" || part == "manual_time";
        };
        if (rate && std::erase_if(name, is_threads) > 0 && std::ranges::any_of(name, is_clock)) {
            const double threads = entry.at("threads").number();
            const double items = rate->number() * entry.at("real_time").number();
            const auto [threads0, items0] = firsts.try_emplace(name, threads, items).first->second;
            if (threads != threads0) {
                return std::log(items / items0) / std::log(threads / threads0) > 0.5;
            }
        }
    }
    return std::nullopt;
}

/// Before 1.9, the time of a threaded benchmark was already divided by its threads. Nothing where
/// the file does not show which it is.
std::optional<bool> gbench_times_each_thread(const Json& document,
                                             const std::vector<Json>& entries) {
    const std::optional<Json> context = document.find("context");
    const std::string version = context ? text_or_empty(*context, "library_version") : "";
    const std::vector<std::string> parts =
        split(version.substr(version.starts_with('v') ? 1 : 0), '.');
    if (const auto major = parts.size() > 1 ? as_job_count(parts[0]) : std::nullopt) {
        return *major > 1 || as_job_count(parts[1]) >= 9;
    }
    return counters_show_each_thread(entries);
}

bool is_aggregate(const Json& entry) {
    return text_or_empty(entry, "run_type") == "aggregate";
}

/// Repetitions, or their medians where the file holds only aggregates.
std::vector<Json> gbench_samples(std::vector<Json> entries) {
    std::set<std::string> repeated;
    for (const Json& entry : entries) {
        if (!is_aggregate(entry)) {
            repeated.insert(text_or_empty(entry, "run_name"));
        }
    }
    std::erase_if(entries, [&](const Json& entry) {
        return is_aggregate(entry) && (text_or_empty(entry, "aggregate_name") != "median" ||
                                       repeated.contains(text_or_empty(entry, "run_name")));
    });
    return entries;
}

/// The `real_time` of each run's aggregate of this name.
std::map<std::string, double> gbench_aggregates(const std::vector<Json>& entries,
                                                std::string_view name) {
    std::map<std::string, double> times;
    for (const Json& entry : entries) {
        if (text_or_empty(entry, "aggregate_name") == name && entry.find("real_time")) {
            times[text_or_empty(entry, "run_name")] = entry.at("real_time").number();
        }
    }
    return times;
}

/// The interval is Student's, widened by how much more a normal sample's median varies than its
/// mean.
Summary summary_of_aggregates(double median_s, double relative_stddev, double repetitions) {
    constexpr double kMedianOverMean = 1.2533;
    constexpr double kWidestLog = 30;
    const double reach = std::min(fit::student_t(repetitions - 1) * kMedianOverMean *
                                      relative_stddev / std::sqrt(repetitions),
                                  kWidestLog);
    return {median_s, median_s, std::min(relative_stddev, kWidestLog) * median_s,
            median_s * std::exp(-reach), median_s * std::exp(reach)};
}

/// A time that rises in step with an unnamed argument marks a size, so another may be the jobs.
void question_unnamed_axes(const Record& record, const std::map<std::string, std::string>& axes,
                           const std::map<std::string, ArgumentValues>& values,
                           std::string_view source) {
    for (const Sweep& sweep : record.sweeps) {
        const auto axis = axes.find(sweep.workload);
        if (axis == axes.end() || !is_number(axis->second) || !rises_in_step(sweep)) {
            continue;
        }
        for (const auto& [name, taken] : values.at(split(sweep.workload, '/').front())) {
            if (name != axis->second && taken.size() > 1 && as_job_count(*taken.rbegin())) {
                throw InputError(fmt::format(
                    "{}: the time of {} rises in step with argument {}, as with a size, so the "
                    "jobs may be argument {}. Name them with --x",
                    source, sweep.workload, axis->second, name));
            }
        }
    }
}

}  // namespace

Record read_gbench(const Json& document, std::string_view source, const ImportOptions& options) {
    const std::vector<Json> all = document.at("benchmarks").items();
    const std::vector<Json> entries = gbench_samples(all);
    const std::map<std::string, double> deviations = gbench_aggregates(all, "stddev");
    const std::optional<bool> per_thread = gbench_times_each_thread(document, entries);
    std::map<std::string, ArgumentValues> values;
    Sweep pattern = foreign_sweep("benchmark", options.weak.value_or(false));
    pattern.notes = {R"(Times are from "real_time", for one iteration.)"};
    const std::vector<std::vector<std::string>> names = gbench_names(entries);
    for (const std::vector<std::string>& parts : names) {
        add_values(gbench_arguments(parts), values[parts.front()]);
    }
    for (const Json& entry : entries) {
        if (!per_thread && entry.find("threads") && entry.at("threads").number() > 1) {
            pattern.notes.resize(
                2,
                "The file does not say which Google Benchmark wrote it. Its times are read as "
                "before 1.9, already divided by the threads; if it is newer, set "
                R"("library_version" in its "context".)");
        }
    }
    SampleCollector collector(pattern, false, source);
    std::map<std::string, std::string> axes;
    for (std::size_t at = 0; at < entries.size(); ++at) {
        const Json& entry = entries[at];
        std::vector<std::string> parts = names[at];
        const NamedArguments arguments = gbench_arguments(parts);
        const auto axis = jobs_argument(arguments, values[parts.front()], options.x);
        if (axis) {
            parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(*axis) + 1);
            // In our own exports the shape follows from the jobs.
            std::erase_if(parts, [&](const std::string& part) {
                return arguments[*axis].name == "jobs" && part.starts_with("shape:");
            });
        }
        const std::string series = join(parts, "/");
        const double jobs = axis ? as_job_count(arguments[*axis].value).value_or(1) : 1;
        if (axis) {
            axes[series] = arguments[*axis].name;
        }
        const auto is_set = [&](std::string_view flag) {
            return entry.find(flag) && entry.at(flag).boolean();
        };
        if (is_set("error_occurred")) {
            collector.fail(series, jobs, Status::Failed, text_or_empty(entry, "error_message"));
        } else if (is_set("skipped")) {
            collector.fail(series, jobs, Status::Unsupported, text_or_empty(entry, "skip_message"));
        } else {
            const Json unit = entry.at("time_unit");
            const std::optional<double> seconds = seconds_in(unit.text());
            if (!seconds) {
                unit.fail("should be ns, us, ms or s");
            }
            const bool divide = per_thread.value_or(false) && entry.find("threads");
            const Json time = entry.at("real_time");
            const double time_s =
                checked_time(time, *seconds / (divide ? entry.at("threads").number() : 1));
            const auto deviation = deviations.find(text_or_empty(entry, "run_name"));
            if (is_aggregate(entry) && deviation != deviations.end() && deviation->second > 0 &&
                entry.at("repetitions").count() > 1) {
                collector.add(series, jobs,
                              summary_of_aggregates(time_s, deviation->second / time.number(),
                                                    entry.at("repetitions").number()));
            } else {
                collector.add(series, jobs, time_s);
            }
        }
    }
    Record record = with_axes_noted(collector.finish(), axes, source, options);
    if (options.x.empty() && !options.weak) {
        question_unnamed_axes(record, axes, values, source);
    }
    if (const auto context = document.find("context")) {
        record.environment = context->fields();
    }
    return record;
}

}  // namespace bench4xpu

// The JSON of hyperfine.
#include <fmt/format.h>

#include <algorithm>

#include "results/import/arguments.hpp"
#include "results/import/collector.hpp"
#include "results/import/readers.hpp"
#include "results/import/series.hpp"

namespace bench4xpu {
namespace {

NamedArguments hyperfine_parameters(const Json& result) {
    NamedArguments arguments;
    if (const auto parameters = result.find("parameters")) {
        for (const auto& [name, value] : parameters->members()) {
            arguments.push_back(
                {name, value.is_text() ? value.text() : fmt::format("{}", value.number())});
        }
    } else if (const auto parameter = result.find("parameter")) {
        arguments.push_back({"parameter", parameter->text()});
    }
    return arguments;
}

bool hyperfine_failed(const Json& result) {
    const std::optional<Json> codes = result.find("exit_codes");
    return codes && std::ranges::any_of(codes->items(), [](const Json& code) {
               return code.is_null() || code.number() != 0;
           });
}

Record hyperfine_record(const std::vector<Json>& results, const ArgumentValues& values,
                        std::string_view source, const ImportOptions& options) {
    std::vector<CountedLabel> commands;
    std::vector<std::string> axis_names;
    for (const Json& result : results) {
        const NamedArguments arguments = hyperfine_parameters(result);
        const std::optional<std::size_t> axis = jobs_argument(arguments, values, options.x);
        std::string command = result.at("command").text();
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            const auto& [name, value] = arguments[i];
            command += i == axis ? "" : fmt::format(" {}={}", name, value);
        }
        commands.push_back({command, axis ? arguments[*axis].value : ""});
        axis_names.push_back(axis ? arguments[*axis].name : "");
    }

    SampleCollector collector(foreign_sweep("command", options.weak.value_or(false)), false,
                              source);
    const std::vector<std::string> patterns = label_patterns(commands);
    std::map<std::string, std::string> axes;
    std::map<std::pair<std::string, double>, std::size_t> namesakes;
    std::map<std::string, std::size_t> zeros;
    for (std::size_t i = 0; i < results.size(); ++i) {
        const double jobs = as_job_count(commands[i].jobs).value_or(1);
        const std::size_t nth = ++namesakes[{patterns[i], jobs}];
        const std::string series =
            nth == 1 ? patterns[i] : fmt::format("{} ({})", patterns[i], nth);
        if (!axis_names[i].empty()) {
            axes[series] = axis_names[i];
        }
        const std::optional<Json> listed = results[i].find("times");
        std::vector<Json> times = listed ? listed->items() : std::vector{results[i].at("median")};
        // hyperfine subtracts the shell's start-up, which can leave nothing.
        zeros[series] += std::erase_if(times, [](const Json& time) { return time.number() == 0; });
        if (hyperfine_failed(results[i])) {
            collector.fail(series, jobs, Status::Failed, "the command did not exit with 0");
        } else if (times.empty()) {
            collector.fail(series, jobs, Status::Unsupported, "hyperfine has no time above 0");
        }
        for (const Json& time : times) {
            collector.add(series, jobs, checked_time(time, 1));
        }
    }
    Record record = collector.finish();
    for (Sweep& sweep : record.sweeps) {
        sweep.notes = {"Times are hyperfine's wall times, in seconds."};
        if (const std::size_t count = zeros[sweep.workload]; count > 0) {
            sweep.notes.push_back(fmt::format("Samples of 0 s are left out ({}).", count));
        }
    }
    return with_axes_noted(std::move(record), axes, source, options);
}

/// Whether every sweep is clearly faster at its end than at its start.
bool gains_throughout(const Record& record) {
    return std::ranges::all_of(record.sweeps, [](const Sweep& sweep) {
        const Point& last = sweep.points.back();
        return last.ok() && last.time.median_s < 0.9 * sweep.points.front().time.median_s;
    });
}

}  // namespace

Record read_hyperfine(const Json& document, std::string_view source, const ImportOptions& options) {
    constexpr std::size_t kMostTried = 8;
    const std::vector<Json> results = document.at("results").items();
    ArgumentValues values;
    for (const Json& result : results) {
        add_values(hyperfine_parameters(result), values);
    }
    // Where no name says which parameter counts the jobs, it is one with which the time falls.
    const auto names_jobs = [](const auto& one) {
        return one.second.size() > 1 && read_title(one.first).jobs_rank > 1;
    };
    if (options.x.empty() && values.size() > 1 && values.size() <= kMostTried &&
        std::ranges::none_of(values, names_jobs)) {
        std::vector<Record> gaining;
        for (const auto& [name, taken] : values) {
            ImportOptions along = options;
            along.x = name;
            if (!name.empty() && taken.size() > 1 && std::ranges::all_of(taken, is_job_count)) {
                if (Record record = hyperfine_record(results, values, source, along);
                    gains_throughout(record)) {
                    gaining.push_back(std::move(record));
                }
            }
        }
        if (gaining.size() == 1) {
            return std::move(gaining.front());
        }
    }
    return hyperfine_record(results, values, source, options);
}

}  // namespace bench4xpu

// Google Benchmark and hyperfine name each result by its arguments, one of which counts the jobs
// while the others name the series.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "results/import/import.hpp"
#include "results/record/json/reader.hpp"

namespace bench4xpu {

struct NamedArgument {
    std::string name;
    std::string value;
};

using NamedArguments = std::vector<NamedArgument>;

/// The values that each argument takes in a file.
using ArgumentValues = std::map<std::string, std::set<std::string>>;

void add_values(const NamedArguments& arguments, ArgumentValues& values);

std::optional<double> as_job_count(const std::string& value);

/// Whether an argument with this value could be the jobs.
bool is_job_count(const std::string& value);

/// The position of the argument that `--x` names, or else of the count most likely to be jobs.
std::optional<std::size_t> jobs_argument(const NamedArguments& arguments,
                                         const ArgumentValues& values, const std::string& wanted);

/// `value` in seconds, given those in its unit, or an InputError where it cannot be fitted.
double checked_time(const Json& value, double seconds);

/// Says in each sweep where its jobs came from, and refuses an `--x` that nothing has. `axes` has
/// that argument's name for each series.
Record with_axes_noted(Record record, const std::map<std::string, std::string>& axes,
                       std::string_view source, const ImportOptions& options);

}  // namespace bench4xpu

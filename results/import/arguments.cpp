#include "results/import/arguments.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"
#include "results/import/collector.hpp"
#include "results/import/doubts.hpp"
#include "results/import/titles.hpp"
#include "support/parse.hpp"

namespace bench4xpu {

void add_values(const NamedArguments& arguments, ArgumentValues& values) {
    for (const auto& [name, value] : arguments) {
        values[name].insert(value);
    }
}

std::optional<double> as_job_count(const std::string& value) {
    try {
        const auto jobs = static_cast<double>(parse_count(value, "jobs"));
        return is_usable_quantity(jobs) ? std::optional(jobs) : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

bool is_job_count(const std::string& value) {
    return is_number(value.substr(0, 1)) && as_job_count(value);
}

std::optional<std::size_t> jobs_argument(const NamedArguments& arguments,
                                         const ArgumentValues& values, const std::string& wanted) {
    std::optional<std::size_t> best;
    std::tuple<bool, int, bool> best_merit{false, -1, false};
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const auto& [name, value] = arguments[i];
        const bool setting = name == "iterations" || name == "repeats" || name.ends_with("_time");
        const bool allowed = wanted.empty() ? !setting : to_lower(name) == to_lower(wanted);
        const int rank = read_title(name).jobs_rank;
        const bool varies = values.at(name).size() > 1;
        const std::tuple merit{varies && rank > 1, rank, varies};
        if (allowed && merit > best_merit && is_job_count(value)) {
            best = i;
            best_merit = merit;
        }
    }
    return best;
}

double checked_time(const Json& value, double seconds) {
    const double time_s = value.number() * seconds;
    if (!is_usable_quantity(time_s)) {
        value.fail(fmt::format("should be a positive time, {} s", kUsableQuantities));
    }
    return time_s;
}

Record with_axes_noted(Record record, const std::map<std::string, std::string>& axes,
                       std::string_view source, const ImportOptions& options) {
    if (axes.empty() && !options.x.empty()) {
        throw InputError(
            fmt::format("{}: no result has a count called \"{}\" for --x", source, options.x));
    }
    for (Sweep& sweep : record.sweeps) {
        const auto axis = axes.find(sweep.workload);
        sweep.notes.insert(sweep.notes.begin(),
                           axis == axes.end()
                               ? "No argument counts jobs, so this is a single point."
                               : fmt::format("Jobs are from the argument \"{}\".", axis->second));
        if (options.x.empty() && !options.weak && rises_in_step(sweep)) {
            sweep.notes.emplace_back(
                "The time rises in step with it, as with a size. If it is one, no scaling law "
                "applies; --x names another argument.");
        }
    }
    return record;
}

}  // namespace bench4xpu

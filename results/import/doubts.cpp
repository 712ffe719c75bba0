#include "results/import/doubts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/errors.hpp"
#include "results/import/cells.hpp"
#include "results/import/titles.hpp"
#include "support/strings.hpp"

namespace bench4xpu {
namespace {

/// From a sweep's first ok point to the later ones.
struct Growth {
    explicit Growth(const Sweep& sweep) {
        const auto first = std::ranges::find_if(sweep.points, &Point::ok);
        for (auto point = first; point != sweep.points.end(); ++point) {
            if (point->ok() && point->jobs > first->jobs) {
                times.push_back(point->time.median_s / first->time.median_s);
                exponents.push_back(std::log(times.back()) /
                                    std::log(1.0 * point->jobs / first->jobs));
            }
        }
    }

    std::vector<double> times;      ///< as multiples of the first
    std::vector<double> exponents;  ///< the e for which each is jobs^e
};

bool falls_as_for_fixed_work(const Sweep& sweep) {
    const Growth growth(sweep);
    return growth.exponents.empty() || median(growth.exponents) < -0.5;
}

/// Whether each series has the column grow as the jobs do, or as the side of a square or a cube.
bool grows_with_jobs(const Table& table, const ColumnChoice& choice, const Series& series,
                     std::size_t column, double exponent) {
    constexpr double kRounding = 0.15;
    std::map<std::string_view, std::pair<double, double>> firsts;
    double widest = 1;
    bool differs = false;
    for (std::size_t at = 0; at < table.rows.size(); ++at) {
        const TableRow& row = table.rows[at];
        const std::optional<double> written = written_size(table, row, column);
        if (!written || !is_number(row.cell(choice.jobs))) {
            return false;
        }
        const double jobs = table.real(row, choice.jobs);
        const double size = *written;
        const auto [jobs0, size0] = firsts.try_emplace(series.names[at], jobs, size).first->second;
        const double expected = std::pow(jobs / jobs0, exponent);
        if (!std::islessequal(std::abs(size / size0 / expected - 1), kRounding)) {
            return false;
        }
        widest = std::max({widest, expected, 1 / expected});
        differs |= size != jobs;
    }
    return differs && widest > 1.5;
}

bool is_growing_size(const Table& table, const ColumnChoice& choice, const Series& series,
                     std::size_t column) {
    const TitleMeaning meaning = read_title(title_of(table, column));
    const auto grows = [&](double exponent) {
        return grows_with_jobs(table, choice, series, column, exponent);
    };
    return !meaning.is_result() && meaning.jobs_rank <= 1 && !title_of(table, column).empty() &&
           (grows(1) || grows(1.0 / 2) || grows(1.0 / 3));
}

}  // namespace

bool rises_in_step(const Sweep& sweep) {
    const Growth growth(sweep);
    return growth.exponents.size() > 1 && median(growth.exponents) >= 0.5;
}

void question_rising_times(const Table& table, const ColumnChoice& choice, const Record& record,
                           const ImportOptions& options) {
    const TitleMeaning meaning = read_title(title_of(table, choice.values.front()));
    const bool titled = meaning.time_rank > 0 && !meaning.may_be_rate;
    // The less that says that it is a time, the less it may rise.
    const auto rises = [&](const Sweep& sweep) {
        const std::vector<double> times = Growth(sweep).times;
        return titled || options.weak.value_or(false)
                   ? rises_in_step(sweep)
                   : !times.empty() && median(times) > (choice.throughput ? 1.25 : 1);
    };
    if (titled ? !options.weak && std::ranges::all_of(record.sweeps, rises)
               : std::ranges::any_of(record.sweeps, rises)) {
        throw InputError(fmt::format(
            "{}, from line {}: {} rises with the jobs, so it could be a throughput or a time. Add "
            "--throughput or --time{}",
            table.source, table.rows.front().line, column_name(table, choice.values.front()),
            options.weak ? "" : ", and --scaling weak if the work grew too"));
    }
}

void question_late_falls(const Table& table, const ColumnChoice& choice, const Record& record) {
    const auto falls_late = [](const Sweep& sweep) {
        const std::vector<double> exponents = Growth(sweep).exponents;
        return exponents.size() > 1 && exponents.front() > -0.25 &&
               exponents.back() < std::min(1.25 * exponents.front(), -0.05);
    };
    if (values_are_unnamed(table, choice) && std::ranges::all_of(record.sweeps, falls_late)) {
        throw InputError(fmt::format(
            "{}, from line {}: {} falls slowly and then faster, as a throughput does under "
            "contention. Add --throughput or --time",
            table.source, table.rows.front().line, column_name(table, choice.values.front())));
    }
}

bool hardly_changes(const Sweep& sweep) {
    const auto is_near = [](double time) { return time > 0.8 && time < 2; };
    return !falls_as_for_fixed_work(sweep) && std::ranges::all_of(Growth(sweep).times, is_near);
}

void question_strong_scaling(const Table& table, const ColumnChoice& choice, const Series& series,
                             const Record& record) {
    if (std::ranges::all_of(record.sweeps, falls_as_for_fixed_work)) {
        return;
    }
    const auto refuse = [&](std::string_view what, std::string_view evidence) {
        throw InputError(
            fmt::format("{}: {} {}. Add --scaling weak, or --scaling strong if the work was fixed",
                        table.source, what, evidence));
    };
    const auto says_weak = [](std::string_view text) {
        return std::ranges::count(words_of(text), "weak") > 0;
    };
    if (says_weak(table.caption) || std::ranges::any_of(table.header, says_weak) ||
        std::ranges::any_of(table.blocks, says_weak, &TableBlock::heading)) {
        refuse("a title", "speaks of weak scaling");
    }
    for (const std::size_t column : choice.others) {
        const auto cell_of = [&](const TableRow& row) { return row.cell(column); };
        const bool size = is_growing_size(table, choice, series, column);
        if (size || std::ranges::any_of(table.rows, says_weak, cell_of)) {
            refuse(column_name(table, column),
                   size ? "grows in step with the jobs" : "speaks of weak scaling");
        }
    }
}

void question_level_rates(const Table& table, const ColumnChoice& choice, const Series& series,
                          const Record& record) {
    const auto is_level = [](const Sweep& sweep) {
        const auto first = std::ranges::find_if(sweep.points, &Point::ok);
        return std::all_of(first, sweep.points.end(), [&](const Point& point) {
            return !point.ok() || point.rate() < 1.1 * first->rate();
        });
    };
    if (!std::ranges::all_of(record.sweeps, is_level)) {
        return;
    }
    for (const std::size_t column : choice.others) {
        if (is_growing_size(table, choice, series, column)) {
            throw InputError(fmt::format(
                "{}: {} grows in step with the jobs and {} does not, so that may count steps and "
                "not work. Multiply it by the size or name a time with --y, and add --scaling "
                "weak; or add --throughput if it counts all the work",
                table.source, column_name(table, column),
                column_name(table, choice.values.front())));
        }
    }
}

void question_summed_times(const Table& table, const ColumnChoice& choice, const Record& record) {
    const std::size_t column = choice.values.front();
    if (meaning_of(table, column).may_be_summed &&
        std::ranges::none_of(record.sweeps, falls_as_for_fixed_work)) {
        throw InputError(fmt::format(
            "{}: {} hardly falls, so it may be summed over the jobs, but the laws need the wall "
            "time. Name that with --y, or add --time if this is it",
            table.source, column_name(table, column)));
    }
}

}  // namespace bench4xpu

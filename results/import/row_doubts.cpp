#include "results/import/row_doubts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/errors.hpp"
#include "results/import/cells.hpp"

namespace bench4xpu {
namespace {

/// The cell that over half of the rows have, if it is a word, 0 or empty.
std::optional<std::string_view> usual_remark(const Table& table, std::size_t column) {
    std::string_view usual;
    std::size_t lead = 0;
    for (const TableRow& row : table.rows) {
        usual = lead == 0 ? row.cell(column) : usual;
        lead = row.cell(column) == usual ? lead + 1 : lead - 1;
    }
    const std::size_t count = std::ranges::count_if(
        table.rows, [&](const TableRow& row) { return row.cell(column) == usual; });
    const bool most = 2 * count > table.rows.size() && count < table.rows.size();
    return most && (usual == "0" || !is_number(usual)) ? std::optional(usual) : std::nullopt;
}

struct Cost {
    std::size_t row = 0;
    double jobs = 0;
    double job_seconds = 0;  ///< jobs x time, which more jobs hardly lower
};

/// Of each row that is a measurement.
std::vector<Cost> costs_of(const Table& table, const ColumnChoice& choice,
                           const std::vector<std::string>& failures) {
    std::vector<Cost> costs;
    for (std::size_t at = 0; at < table.rows.size(); ++at) {
        if (failures[at].empty()) {
            const double jobs = cell_quantity(table, table.rows[at], choice.jobs).value_or(0);
            const double job_seconds = jobs * row_time(table, table.rows[at], choice).value_or(0);
            if (job_seconds > 0) {
                costs.push_back({at, jobs, job_seconds});
            }
        }
    }
    return costs;
}

/// From one job count of a series to the next, in logarithms.
struct Step {
    std::size_t from_row = 0;
    std::size_t to_row = 0;
    double jobs = 0;
    double time = 0;
};

/// Those of each series, by rising jobs. The first row of a job count stands for it.
std::vector<Step> steps_of(std::vector<Cost> costs, const Series& series) {
    const auto place = [&](const Cost& cost) {
        return std::tie(series.names[cost.row], cost.jobs);
    };
    std::ranges::stable_sort(costs, {}, place);
    const auto same_place = [&](const Cost& a, const Cost& b) { return place(a) == place(b); };
    costs.erase(std::unique(costs.begin(), costs.end(), same_place), costs.end());
    std::vector<Step> steps;
    for (std::size_t at = 1; at < costs.size(); ++at) {
        const Cost& from = costs[at - 1];
        const Cost& to = costs[at];
        if (series.names[from.row] == series.names[to.row]) {
            const double jobs = std::log(to.jobs / from.jobs);
            steps.push_back(
                {from.row, to.row, jobs, std::log(to.job_seconds / from.job_seconds) - jobs});
        }
    }
    return steps;
}

/// The first step at which the column changes and the time leaves the slope of both neighbouring
/// steps, the same way and at least half as far. A column that changes at most steps is no setting.
std::optional<Step> leap_with(const Table& table, std::size_t column,
                              const std::vector<Step>& steps) {
    const auto change = [&](const Step& step) {
        const auto from = written_size(table, table.rows[step.from_row], column);
        const auto to = written_size(table, table.rows[step.to_row], column);
        return from > 0 && to > 0 ? std::log(*to / *from) : NAN;
    };
    const auto is_level = [&](const Step& step) { return change(step) == 0; };
    if (2 * std::ranges::count_if(steps, is_level) < std::ssize(steps)) {
        return std::nullopt;
    }
    for (std::size_t at = 0; at < steps.size(); ++at) {
        const Step& step = steps[at];
        const double grown = change(step);
        double leap = HUGE_VAL;
        for (const std::size_t beside : {at - 1, at + 1}) {
            if (beside < steps.size() && is_level(steps[beside]) &&
                (steps[beside].to_row == step.from_row || steps[beside].from_row == step.to_row)) {
                const double expected = steps[beside].time / steps[beside].jobs * step.jobs;
                leap = std::min(leap, (step.time - expected) * std::copysign(1.0, grown));
            }
        }
        // Jobs that only gain nothing, as on a second socket, make no leap.
        const double least = std::log(step.time > 0 ? 1.5 : 2.2);
        if (std::abs(grown) >= std::log(1.5) && std::isfinite(leap) &&
            leap > std::max(least, std::abs(grown) / 2)) {
            return step;
        }
    }
    return std::nullopt;
}

/// For a setting that was left out, though the time leaps with it from one job count to the next.
void question_leaps(const Table& table, const ColumnChoice& choice, const Series& series,
                    const std::vector<Cost>& costs) {
    const std::vector<Step> steps = steps_of(costs, series);
    for (const std::size_t column : choice.others) {
        const TitleMeaning meaning = meaning_of(table, column);
        if (meaning.is_result() || meaning.jobs_rank > 1) {
            continue;
        }
        if (const auto step = leap_with(table, column, steps)) {
            const TableRow& row = table.rows[step->to_row];
            throw InputError(fmt::format(
                "{}: it changes from {} to {} and the time leaps with it, so the work may differ. "
                "Add --by {} to keep the rows apart, or --by none to fit them together",
                table.where(row, column), table.rows[step->from_row].cell(column), row.cell(column),
                column + 1));
        }
    }
}

/// For rows that would be samples of one point, though their times differ widely along with a cell
/// that may be a setting or a remark.
void question_pooled_rows(const Table& table, const ColumnChoice& choice, const Series& series,
                          const std::vector<Cost>& costs) {
    std::map<std::pair<std::string_view, double>, std::pair<Cost, Cost>> ends;  // of each point
    for (const Cost& cost : costs) {
        auto& [fast, slow] =
            ends.try_emplace({series.names[cost.row], cost.jobs}, cost, cost).first->second;
        fast = cost.job_seconds < fast.job_seconds ? cost : fast;
        slow = cost.job_seconds >= slow.job_seconds ? cost : slow;
    }
    for (const std::size_t column : choice.others) {
        const TitleMeaning meaning = meaning_of(table, column);
        std::size_t differing = 0;
        std::vector<std::pair<Cost, Cost>> apart;
        for (const auto& [point, pair] : ends) {
            const auto& [fast, slow] = pair;
            if (table.rows[fast.row].cell(column) != table.rows[slow.row].cell(column)) {
                ++differing;
                if (slow.job_seconds > 1.5 * fast.job_seconds) {
                    apart.push_back(pair);
                }
            }
        }
        if (meaning.is_result() || 2 * apart.size() <= differing) {
            continue;
        }
        // A setting recurs at other job counts, where a measured number or an id does not.
        const TableRow& fast = table.rows[apart.front().first.row];
        const TableRow& slow = table.rows[apart.front().second.row];
        const auto recurs = [&](const TableRow& row) {
            const std::string_view cell = row.cell(column);
            return (cell == fast.cell(column) || cell == slow.cell(column)) &&
                   row.cell(choice.jobs) != fast.cell(choice.jobs) &&
                   (cell.empty() || !meaning.names_repetition);
        };
        if (std::ranges::any_of(table.rows, recurs)) {
            throw InputError(fmt::format(
                R"({}: it has "{:.40}" where line {} has "{:.40}", and at the same jobs is {:.1f} )"
                "times as slow. Add --by {} to keep such rows apart, or --by none to pool them. If "
                "it multiplies the jobs, give the product a column",
                table.where(slow, column), slow.cell(column), fast.line, fast.cell(column),
                apart.front().second.job_seconds / apart.front().first.job_seconds, column + 1));
        }
    }
}

/// For a row that is faster than the others can explain, and has a remark that most rows lack.
void question_odd_rows(const Table& table, const ColumnChoice& choice, const Series& series,
                       const std::vector<Cost>& costs) {
    for (const std::size_t column : choice.others) {
        const auto usual = usual_remark(table, column);
        if (!usual || std::ranges::count(series.columns, column) > 0) {
            continue;
        }
        const auto is_usual = [&](const Cost& cost) {
            return table.rows[cost.row].cell(column) == *usual;
        };
        std::map<std::string_view, Cost> least;  // of each series' usual rows
        for (const Cost& cost : costs) {
            if (is_usual(cost)) {
                Cost& low = least.try_emplace(series.names[cost.row], cost).first->second;
                low.jobs = std::min(low.jobs, cost.jobs);
                low.job_seconds = std::min(low.job_seconds, cost.job_seconds);
            }
        }
        const bool suspect = read_title(title_of(table, column)).names_failure;
        for (const Cost& cost : costs) {
            const Cost& low = least.try_emplace(series.names[cost.row], cost).first->second;
            if (cost.jobs >= low.jobs &&
                cost.job_seconds < low.job_seconds / (suspect ? 1.05 : 2)) {
                const TableRow& row = table.rows[cost.row];
                throw InputError(fmt::format(
                    R"({}: most rows have "{}", but this one has "{}" and is {} any )"
                    "of them, so its run may have failed. Add --by {} to "
                    "keep it apart, or --by none to fit it",
                    table.where(row, column), *usual, row.cell(column),
                    suspect ? "more efficient than" : "over twice as efficient as", column + 1));
            }
        }
    }
}

}  // namespace

void question_go_benchmarks(const Table& table, const ColumnChoice& choice) {
    for (const std::size_t column : choice.others) {
        const auto has_own_count = [&](const TableRow& row) {
            const std::string_view label = row.cell(column);
            const std::size_t mark = label.find_last_not_of("0123456789");
            return label.starts_with("Benchmark") && label[mark] == '-' &&
                   label.substr(mark + 1) != row.cell(choice.jobs);
        };
        const auto row = std::ranges::find_if(table.rows, has_own_count);
        if (table.header.empty() && row != table.rows.end()) {
            throw InputError(fmt::format(
                "{}: {} seems to end in its job count, so {} would not be that. Give the jobs a "
                "column of their own, and the columns titles and units",
                table.where(*row, column), row->cell(column), column_name(table, choice.jobs)));
        }
    }
}

void question_unlike_rows(const Table& table, const ColumnChoice& choice, const Series& series,
                          const std::vector<std::string>& failures, const ImportOptions& options) {
    const std::vector<Cost> costs = costs_of(table, choice, failures);
    question_odd_rows(table, choice, series, costs);
    question_pooled_rows(table, choice, series, costs);
    if (!options.weak) {
        question_leaps(table, choice, series, costs);
    }
}

void question_rate_units(const Table& table, const ColumnChoice& choice, const Series& series) {
    const std::size_t values = choice.values.front();
    const auto titled = table.column({"unit", "units"});
    if (!titled && !title_of(table, values + 1).empty()) {
        return;
    }
    std::map<std::string_view, std::string_view> firsts;
    for (std::size_t at = 0; at < table.rows.size(); ++at) {
        const TableRow& row = table.rows[at];
        const std::string_view unit = row.cell(titled.value_or(values + 1));
        if (unit.ends_with("/s") || unit.ends_with("/sec")) {
            const std::string_view first = firsts.try_emplace(series.names[at], unit).first->second;
            if (unit != first) {
                throw InputError(
                    fmt::format("{}: expected {}, as above, got {}. Write them in one unit",
                                table.where(row, values), first, unit));
            }
        }
    }
}

void question_thousands(const Table& table, std::size_t column) {
    if (table.decimal_mark || table.separator == ',') {
        return;
    }
    const auto is_marked = [&](const TableRow& row) {
        return is_number(row.cell(column)) &&
               row.cell(column).find_first_of(".,") != std::string_view::npos;
    };
    const auto is_hundreds = [&](const TableRow& row) {
        return row.cell(column).size() == 3 && is_number(row.cell(column));
    };
    const auto marked = std::ranges::find_if(table.rows, is_marked);
    if (marked != table.rows.end() && std::ranges::any_of(table.rows, is_hundreds)) {
        throw InputError(fmt::format(
            "{}: {} could have decimals or grouped thousands; save the file without grouping, or "
            "with a fourth decimal",
            table.where(*marked, column), marked->cell(column)));
    }
}

}  // namespace bench4xpu

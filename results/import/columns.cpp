#include "results/import/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/errors.hpp"
#include "results/import/cells.hpp"
#include "results/import/collector.hpp"
#include "results/import/titles.hpp"
#include "support/strings.hpp"
#include "support/written_number.hpp"

namespace bench4xpu {
namespace {

using Columns = std::vector<std::size_t>;

constexpr std::size_t kMostTableColumns = 1000;

class ColumnChooser {
public:
    explicit ColumnChooser(const Table& table) : m_table(table) {
        std::size_t count = table.header.size();
        for (const TableRow& row : table.rows) {
            count = std::max(count, row.cells.size());
        }
        if (count > kMostTableColumns) {
            throw InputError(fmt::format("{} is too large: the limit is {} columns", table.source,
                                         kMostTableColumns));
        }
        for (std::size_t column = 0; column < count; ++column) {
            m_meanings.push_back(meaning_of(table, column));
            // Beside two titled columns, an untitled one is a row index, as pandas and R write it.
            const bool index = table.header.size() > 2 && title_of(table, column).empty();
            if (!index && holds_numbers(table, column)) {
                m_free.push_back(column);
            }
        }
    }

    /// The columns that an option names. A title may hold a comma, so the whole is tried first.
    Columns named(const std::string& list, std::string_view option) {
        Columns columns;
        for (const std::string& name :
             m_table.column({list}) ? std::vector{list} : split_list(list)) {
            columns.push_back(take(find(name, option)));
        }
        return columns;
    }

    std::size_t jobs() {
        const Columns best = highest(&TitleMeaning::jobs_rank, m_free);
        Columns settings = m_free;
        std::erase_if(settings, [&](std::size_t column) {
            return !column_varies(m_table, column) ||
                   (m_meanings[column].jobs_rank == 0 &&
                    (m_meanings[column].is_result() || m_meanings[column].names_repetition));
        });
        // A column that never varies is not the axis, but beside it `n` may well be a size.
        const Columns varying = highest(&TitleMeaning::jobs_rank, settings);
        if (varying.size() == 1 &&
            (m_meanings[varying[0]].jobs_rank > 1 || m_meanings[best[0]].jobs_rank == 1)) {
            return take(varying[0]);
        }
        if (best.size() == 1 && (settings.empty() || m_free.size() <= 2)) {
            return take(best[0]);
        }
        if (best.empty() && !m_free.empty() && m_free.size() <= 2) {
            // The first, unless only the other lacks a title that says it was measured.
            const auto measured = [&](std::size_t column) {
                return m_meanings[column].is_measured();
            };
            return take(measured(m_free.front()) && !measured(m_free.back()) ? m_free.back()
                                                                             : m_free.front());
        }
        refuse(fmt::format("cannot tell which column counts the jobs: name it with --x{}",
                           best.empty()
                               ? ", or if they are only in a name or a command, use the tool's JSON"
                               : ""));
    }

    Columns values(std::size_t jobs, std::optional<bool> throughput) {
        const Columns doubtful = admit_written_measurements(jobs);
        const Columns times = highest(&TitleMeaning::time_rank, m_free);
        const Columns rates = highest(&TitleMeaning::throughput_rank, m_free);
        // A throughput is right whether the work or the duration was fixed; a time only in the
        // first case, which shows in a time that changes with the jobs, against the throughput.
        const auto work_is_fixed = [&] {
            const auto unread = [&](const TableRow& row) {
                return starts_as_quantity(row.cell(rates[0])) && !is_number(row.cell(rates[0]));
            };
            if (std::ranges::any_of(m_table.rows, unread)) {
                return !m_meanings[times[0]].names_aside && falls_with(jobs, times[0]);
            }
            return spans_a_range(times[0]) && !move_together(times[0], rates[0]);
        };
        const bool by_time =
            !times.empty() && (rates.empty() || (throughput ? !*throughput : work_is_fixed()));
        Columns best = by_time ? times : rates.empty() ? last_resorts(doubtful) : rates;
        if (best.size() == 1 || (!best.empty() && are_numbered(best))) {
            std::ranges::for_each(best, [&](std::size_t column) { take(column); });
            return best;
        }
        refuse(best.empty() ? "it needs two columns of numbers, the jobs and a time or throughput"
                            : "cannot tell which column was measured: name it with --y");
    }

    /// By its title, or as the untitled column after the values.
    [[nodiscard]] std::optional<std::size_t> unit(std::size_t values) const {
        const auto titled = m_table.column({"unit", "units", "time unit"});
        const std::size_t column = titled.value_or(values + 1);
        const auto scales = [&](const TableRow& row) {
            return seconds_in(row.cell(column)).value_or(1) != 1;
        };
        return (titled || title_of(m_table, column).empty()) &&
                       (seconds_in(m_table.rows.front().cell(column)) ||
                        std::ranges::any_of(m_table.rows, scales))
                   ? std::optional(column)
                   : std::nullopt;
    }

    [[nodiscard]] Columns others(const ColumnChoice& choice) const {
        Columns columns;
        for (std::size_t column = 0; column < m_meanings.size(); ++column) {
            if (column != choice.jobs && column != choice.unit &&
                std::ranges::count(choice.values, column) == 0) {
                columns.push_back(column);
            }
        }
        return columns;
    }

private:
    [[noreturn]] void refuse(std::string_view problem) const {
        std::vector<std::string> names;
        for (std::size_t column = 0; column < m_meanings.size(); ++column) {
            const std::string title = title_of(m_table, column);
            names.push_back(
                fmt::format("{}{}", column + 1, title.empty() ? "" : " \"" + title + '"'));
        }
        throw InputError(fmt::format("{}, from line {}: {}. Its columns are {}", m_table.source,
                                     m_table.rows.front().line, problem, fmt::join(names, ", ")));
    }

    std::size_t take(std::size_t column) {
        std::erase(m_free, column);
        m_taken.push_back(column);
        return column;
    }

    [[nodiscard]] std::size_t find(const std::string& name, std::string_view option) const {
        if (const auto exact = name.empty() ? std::nullopt : m_table.column({name})) {
            return *exact;
        }
        for (std::size_t column = 0; column < m_meanings.size(); ++column) {
            const std::string title = to_lower(title_of(m_table, column));
            const bool without_unit =
                trim(title.substr(0, title.find_first_of("(["))) == to_lower(name);
            if (name == std::to_string(column + 1) || (!name.empty() && without_unit)) {
                return column;
            }
        }
        refuse(fmt::format("{} names \"{}\", but there is no such column", option, name));
    }

    [[nodiscard]] Columns highest(int TitleMeaning::*rank, Columns best) const {
        int most = 1;
        for (const std::size_t column : best) {
            most = std::max(most, m_meanings[column].*rank);
        }
        std::erase_if(best, [&](std::size_t column) { return m_meanings[column].*rank != most; });
        return best;
    }

    /// A title that names the measurement counts however its cells are written, so that they are
    /// read or refused. Returns those that may be something else: times of day, limits, or empty.
    Columns admit_written_measurements(std::size_t jobs) {
        const Columns numeric = highest(&TitleMeaning::time_rank, m_free);
        Columns doubtful;
        for (std::size_t column = 0; column < m_meanings.size(); ++column) {
            if (!m_meanings[column].is_measured() || holds_numbers(m_table, column) ||
                std::ranges::count(m_taken, column) > 0) {
                continue;
            }
            const std::string_view first = m_table.rows.front().cell(column);
            if (!holds_quantities(m_table, column)) {
                if (says_no(first) && m_meanings[column].time_rank > 1) {
                    doubtful.push_back(column);
                }
            } else if (!column_varies(m_table, column) ||
                       (m_meanings[column].may_be_date && first.find(':') != first.npos &&
                        !falls_with(jobs, column))) {
                doubtful.push_back(column);
            } else if (numeric.empty() || !are_equal_times(column, numeric[0])) {
                m_free.push_back(column);
            }
        }
        return doubtful;
    }

    /// A clock that starts past 1:00:00 and only goes forward is the time of day, so any measured
    /// number comes before it.
    [[nodiscard]] Columns last_resorts(const Columns& doubtful) const {
        Columns numbers = m_free;
        std::erase_if(numbers,
                      [&](std::size_t column) { return m_meanings[column].names_efficiency; });
        const auto is_label = [&](std::size_t column) {
            return m_meanings[column].names_repetition || m_meanings[column].jobs_rank > 0;
        };
        const bool measured = are_numbered(numbers) || !std::ranges::all_of(numbers, is_label);
        if (!measured && !doubtful.empty()) {
            return doubtful;
        }
        for (const std::size_t column : doubtful) {
            const std::vector<double> times = quantities(column);
            if (times.empty() || times.front() < 3600 || !std::ranges::is_sorted(times)) {
                numbers.push_back(column);
            }
        }
        return numbers;
    }

    /// Those that can be read, in the order of the rows.
    [[nodiscard]] std::vector<double> quantities(std::size_t column) const {
        std::vector<double> values;
        for (const TableRow& row : m_table.rows) {
            if (const auto value = cell_quantity(m_table, row, column)) {
                values.push_back(*value);
            }
        }
        return values;
    }

    [[nodiscard]] bool spans_a_range(std::size_t column) const {
        const std::vector<double> values = quantities(column);
        return !values.empty() && std::ranges::max(values) > kRange * std::ranges::min(values);
    }

    /// Whether it is well above its least at the fewest jobs.
    [[nodiscard]] bool falls_with(std::size_t jobs, std::size_t column) const {
        std::pair first{HUGE_VAL, 0.0};
        double least = HUGE_VAL;
        for (const TableRow& row : m_table.rows) {
            const auto count = cell_quantity(m_table, row, jobs);
            const auto value = cell_quantity(m_table, row, column);
            if (count && value) {
                first = std::min(first, {*count, *value});
                least = std::min(least, *value);
            }
        }
        return first.second > kRange * least;
    }

    /// To the second, as `sacct` has `Elapsed` and `ElapsedRaw`.
    [[nodiscard]] bool are_equal_times(std::size_t written, std::size_t numeric) const {
        const double unit_s = m_meanings[numeric].seconds.value_or(1);
        return std::ranges::equal(
            quantities(written), quantities(numeric),
            [&](double a, double b) { return std::abs(a - b * unit_s) <= 1 + a / 100; });
    }

    /// Whether, from row to row, they more often change the same way than opposite ways.
    [[nodiscard]] bool move_together(std::size_t first, std::size_t second) const {
        const auto direction = [&](std::size_t row, std::size_t column) {
            const auto before = cell_quantity(m_table, m_table.rows[row - 1], column);
            const auto after = cell_quantity(m_table, m_table.rows[row], column);
            const double ratio = before && after ? *after / *before : 1;
            return ratio > 1.05 ? 1 : ratio < 0.95 ? -1 : 0;
        };
        int agreement = 0;
        for (std::size_t row = 1; row < m_table.rows.size(); ++row) {
            agreement += direction(row, first) * direction(row, second);
        }
        return agreement > 0;
    }

    /// `run1`, `run2`, `run3`: titles that differ in their digits alone.
    [[nodiscard]] bool are_numbered(const Columns& columns) const {
        std::set<std::string> stems;
        for (const std::size_t column : columns) {
            std::string stem = title_of(m_table, column);
            std::erase_if(stem, [](char letter) { return letter >= '0' && letter <= '9'; });
            const TitleMeaning& meaning = m_meanings[column];
            if (!meaning.names_repetition && meaning.time_rank == 0) {
                return false;
            }
            stems.insert(stem);
        }
        return stems.size() == 1 && columns.size() > 1 &&
               title_of(m_table, columns[0]) != title_of(m_table, columns[1]);
    }

    static constexpr double kRange = 1.25;  ///< a smaller ratio of times may be noise

    const Table& m_table;
    std::vector<TitleMeaning> m_meanings;
    Columns m_free;  ///< hold numbers and have no role yet
    Columns m_taken;
};

}  // namespace

std::optional<double> row_time(const Table& table, const TableRow& row,
                               const ColumnChoice& choice) {
    const auto value = cell_quantity(table, row, choice.values.front());
    if (!value || !is_usable_quantity(*value)) {
        return std::nullopt;
    }
    const double unit_s = choice.unit ? seconds_in(row.cell(*choice.unit)).value_or(1) : 1;
    return choice.throughput.value_or(false) ? 1 / *value : *value * unit_s;
}

bool values_are_unnamed(const Table& table, const ColumnChoice& choice) {
    return !choice.throughput && !choice.unit &&
           is_number(table.rows.front().cell(choice.values.front()));
}

ColumnChoice choose_columns(const Table& table, const ImportOptions& options) {
    ColumnChooser chooser(table);
    ColumnChoice choice{.throughput = options.throughput};
    if (options.by) {
        choice.series =
            to_lower(*options.by) == "none" ? Columns{} : chooser.named(*options.by, "--by");
    }
    if (!options.y.empty()) {
        choice.values = chooser.named(options.y, "--y");
    }
    const Columns jobs =
        options.x.empty() ? Columns{chooser.jobs()} : chooser.named(options.x, "--x");
    choice.jobs = jobs.front();
    if (jobs.size() > 1 || std::ranges::count(choice.values, choice.jobs) > 0) {
        throw InputError("--x takes one column, and not one that --y names");
    }
    if (choice.values.empty()) {
        choice.values = chooser.values(choice.jobs, options.throughput);
    }
    choice.unit = chooser.unit(choice.values.front());
    choice.others = chooser.others(choice);
    const TitleMeaning meaning = meaning_of(table, choice.values.front());
    if (meaning.unclear_unit && !choice.throughput.value_or(false)) {
        throw InputError(
            fmt::format("{}: expected a unit such as (ms) or (10^-3 s) in the title, got {}",
                        table.source, column_name(table, choice.values.front())));
    }
    if (!choice.throughput && meaning.per_job) {
        throw InputError(fmt::format(
            "{}: {} is a rate for each job, but the laws need the rate of all. Name a total with "
            "--y, or add --throughput if it is one",
            table.source, column_name(table, choice.values.front())));
    }
    if (!choice.throughput && (meaning.is_measured() || !options.y.empty())) {
        choice.throughput = meaning.throughput_rank > 0;
    }
    return choice;
}

}  // namespace bench4xpu

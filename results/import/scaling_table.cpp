// Anybody's table of jobs against time or throughput.
#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "results/import/collector.hpp"
#include "results/import/doubts.hpp"
#include "results/import/readers.hpp"
#include "results/import/titles.hpp"
#include "support/strings.hpp"
#include "support/written_number.hpp"

namespace bench4xpu {
namespace {

/// A count where the cell can be one, so that `1,024` and `4k` are thousands; else a load.
double jobs_cell(const Table& table, const TableRow& row, std::size_t column) {
    double jobs = 0;
    try {
        jobs = static_cast<double>(table.count(row, column));
    } catch (const InputError&) {
        jobs = table.real(row, column);
    }
    return usable_cell(table, row, column, jobs);
}

std::optional<double> unit_in_cell(std::string_view cell) {
    const std::size_t digits = cell.find_last_of("0123456789") + 1;
    return digits == 0 ? std::nullopt : seconds_in(trim(cell.substr(digits)));
}

bool is_short_clock(std::string_view cell) {
    return std::ranges::count(cell, ':') == 1;
}

/// A unit in the cell, as in `12.5 ms`, overrides the column's.
double time_cell(const Table& table, const TableRow& row, std::size_t column, double seconds,
                 bool clock_in_hours) {
    const std::string_view cell = row.cell(column);
    const std::size_t digits = cell.find_last_of("0123456789") + 1;
    const auto unit = unit_in_cell(cell);
    const auto duration_s = written_duration_s(replace_all(std::string(cell), " ", ""));
    if (duration_s && !is_number(trim(cell.substr(0, digits)))) {
        return *duration_s * (clock_in_hours && is_short_clock(cell) ? 60 : 1);
    }
    if (!unit) {
        return table.real(row, column) * seconds;
    }
    TableRow bare = row;
    bare.cells[column].resize(digits);
    return table.real(bare, column) * *unit;
}

/// The seconds in one unit of the row's times. A unit that follows the number overrides the
/// title's.
double row_unit_s(const Table& table, const TableRow& row, const ColumnChoice& choice,
                  std::optional<double> titled_s) {
    if (!choice.unit || (titled_s && !title_of(table, *choice.unit).empty())) {
        return titled_s.value_or(1);
    }
    const std::string_view unit = row.cell(*choice.unit);
    const auto seconds = unit.empty() ? titled_s : seconds_in(unit);
    if (!seconds) {
        throw InputError(fmt::format(
            R"({}: expected a unit of time, as other rows have, got "{}". Add it there or in the title)",
            table.where(row, choice.values.front()),
            trim(fmt::format("{} {}", row.cell(choice.values.front()), unit))));
    }
    return *seconds;
}

/// Between blanks, the unit of `900 ms` would push the cells after it under the wrong titles.
Table with_units_joined(Table table) {
    const std::size_t titles = table.separator == ' ' ? table.header.size() : 0;
    for (TableRow& row : table.rows) {
        std::vector<std::string>& cells = row.cells;
        for (std::size_t i = 1; i < titles && cells.size() > titles; ++i) {
            if (seconds_in(cells[i]) && is_number(cells[i - 1])) {
                cells[i - 1] += ' ' + cells[i];
                cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(i));
            }
        }
    }
    return table;
}

/// A total under the table, or a sentence such as a credit.
bool is_closing_row(const TableRow& row) {
    const auto is_total = [](const std::string& cell) {
        return std::ranges::count(std::array{"total", "totals", "sum", "average", "mean"},
                                  to_lower(cell.substr(0, cell.find(':')))) > 0;
    };
    const auto filled = std::ranges::count_if(row.cells, [](const auto& c) { return !c.empty(); });
    const auto holds_number = [&](const std::string& cell) {
        return is_number(filled == 1 ? cell : cell.substr(0, 1));
    };
    const auto first = std::ranges::find_if(row.cells, [](const auto& c) { return !c.empty(); });
    return std::ranges::none_of(row.cells, holds_number) || is_total(*first);
}

Table without_closing_rows(Table table) {
    while (table.rows.size() > 1 && is_closing_row(table.rows.back())) {
        table.rows.pop_back();
    }
    return table;
}

/// A caption such as `times in ms` gives its unit to the titles of times that have none.
Table with_captioned_unit(Table table) {
    const std::vector<std::string> words =
        split(replace_all(replace_all(to_lower(table.caption), "\n", " "), "(", " in "), ' ');
    std::string unit;
    std::string before;
    bool timed = false;
    for (const std::string& written : words) {
        const std::string word = written.substr(0, written.find_first_of(").,:;"));
        unit = timed && before == "in" && seconds_in(word) ? word : unit;
        timed = timed || read_title(word).time_rank > 0;
        before = word.empty() ? before : word;
    }
    for (std::string& title : table.header) {
        const TitleMeaning meaning = read_title(title);
        if (!unit.empty() && meaning.time_rank > 0 && !meaning.seconds && !meaning.may_be_minutes) {
            title += " (" + unit + ")";
        }
    }
    return table;
}

std::string column_names(const Table& table, const std::vector<std::size_t>& columns) {
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const std::size_t column : columns) {
        names.push_back(column_name(table, column));
    }
    return join(names);
}

std::string unit_phrase(const Table& table, const ColumnChoice& choice) {
    const std::string_view cell = table.rows.front().cell(choice.values.front());
    const TitleMeaning meaning = meaning_of(table, choice.values.front());
    if (choice.throughput.value_or(false)) {
        return meaning.rate_unit.empty() ? "in its own unit" : "in " + meaning.rate_unit;
    }
    if (is_short_clock(cell)) {
        return meaning.clock_in_hours ? "as hours:minutes" : "as minutes:seconds";
    }
    if (!is_number(cell) ||
        (choice.unit && (!meaning.seconds || title_of(table, *choice.unit).empty()))) {
        return "in each row's own unit";
    }
    for (const std::string_view unit : {"ns", "us", "ms", "seconds", "minutes", "hours"}) {
        if (meaning.seconds == seconds_in(unit)) {
            return fmt::format("in {}", unit);
        }
    }
    if (!meaning.seconds) {
        return "taken as seconds";
    }
    return *meaning.seconds == 24 * 3600 ? "in days"
                                         : fmt::format("in units of {:g} s", *meaning.seconds);
}

std::string reading_note(const Table& table, const ColumnChoice& choice, const Series& series) {
    std::vector<std::size_t> left_out = choice.others;
    std::erase_if(left_out, [&](std::size_t column) {
        return std::ranges::count(series.columns, column) > 0 ||
               !(holds_quantities(table, column) || column_varies(table, column));
    });
    std::string note =
        fmt::format("Jobs are from {}, and {} from {}, {}.", column_name(table, choice.jobs),
                    choice.throughput.value_or(false) ? "throughput" : "times",
                    column_names(table, choice.values), unit_phrase(table, choice));
    if (!series.columns.empty()) {
        note += fmt::format(" Series are from {}.", column_names(table, series.columns));
    }
    note += series.by_block ? " Each block of rows is a series; --by none pools them." : "";
    note += left_out.empty() ? "" : fmt::format(" Left out: {}.", column_names(table, left_out));
    if (!choice.throughput && !choice.unit && !table.header.empty() &&
        is_number(table.rows.front().cell(choice.values.front()))) {
        return note + " If those are rates, add --throughput.";
    }
    return note + (choice.throughput.value_or(false)
                       ? " A time here is the inverse of a throughput."
                       : "");
}

/// A title is harmless, but one that names a unit or a rate would change the numbers.
std::string unmatched_header_note(const Table& table, const ImportOptions& options) {
    const std::string text = join(table.unmatched_header->cells, " ");
    const std::string problem =
        fmt::format(R"(line {}, "{}", does not have one title for each of the {} columns)",
                    table.unmatched_header->line, text, table.rows.front().cells.size());
    const TitleMeaning meaning = read_title(text);
    if (!options.throughput && (meaning.seconds.value_or(1) != 1 || meaning.throughput_rank > 0)) {
        throw InputError(fmt::format(
            "{}, {}. Quote titles that hold blanks, or add --throughput, or --time for seconds",
            table.source, problem));
    }
    return fmt::format("There is no header: {}.", problem);
}

/// A bare 330 among `620 ms` and `1.2 s` could be either.
void refuse_missing_unit(const Table& table, std::size_t column) {
    const auto bare = std::ranges::find_if(
        table.rows, [&](const TableRow& row) { return is_number(row.cell(column)); });
    const auto other = std::ranges::find_if(table.rows, [&](const TableRow& row) {
        return unit_in_cell(row.cell(column)).value_or(1) != 1;
    });
    if (bare != table.rows.end() && other != table.rows.end()) {
        throw InputError(fmt::format(
            "{}: expected a unit, as line {} has in {}, got {}. Add it there or in the title",
            table.where(*bare, column), other->line, other->cell(column), bare->cell(column)));
    }
}

/// Which cells say that all went well, where the column tells that of each run: `ok` in most rows,
/// or nothing under `error`. Null for any other column.
auto* success_test(const Table& table, std::size_t column) {
    const TitleMeaning meaning = meaning_of(table, column);
    bool (*test)(std::string_view) = says_success;
    if (meaning.names_failure) {
        test = [](std::string_view cell) { return says_no(cell) || says_success(cell); };
    }
    std::size_t good = 0;
    bool measured = false;  // an error may be a norm, and a timeout a limit
    for (const TableRow& row : table.rows) {
        const std::string_view cell = row.cell(column);
        good += test(cell) ? 1 : 0;
        measured |= !test(cell) && cell != "1" &&
                    (is_number(cell) || cell.find_first_of("0123456789") == 0) &&
                    cell.find_last_of("0123456789") + 5 >= cell.size();
    }
    const bool titled = meaning.names_failure || meaning.names_status;
    const bool tells = titled ? good > 0 : 2 * good >= table.rows.size();
    return tells && !(measured && meaning.names_failure) ? test : nullptr;
}

/// For each row, why its run failed, or nothing. A column that says so leaves `choice.others`.
std::vector<std::string> take_failures(const Table& table, ColumnChoice& choice) {
    std::vector<std::string> failures(table.rows.size());
    const auto marks_failures = [&](std::size_t column) {
        const std::string title = title_of(table, column);
        const auto succeeded = success_test(table, column);
        bool found = false;
        for (std::size_t i = 0; i < failures.size(); ++i) {
            const TableRow& row = table.rows[i];
            const std::string_view cell = row.cell(column);
            if (marks_failure(title, cell) || (succeeded != nullptr && !succeeded(cell))) {
                failures[i] =
                    fmt::format("line {} has {} in {}", row.line, cell.empty() ? "nothing" : cell,
                                column_name(table, column));
                found = true;
            }
        }
        return found;
    };
    for (std::size_t i = 0; i < failures.size(); ++i) {
        if (const TableRow& row = table.rows[i]; says_failure(row.comment)) {
            failures[i] = fmt::format(R"(line {} has the comment "{}")", row.line, row.comment);
        }
    }
    marks_failures(choice.values.front());
    std::erase_if(choice.others, marks_failures);
    return failures;
}

/// A decimal comma in a comma-separated row cuts a number in two.
void refuse_extra_numbers(const Table& table, const TableRow& row) {
    const std::size_t titles = table.header.size();
    if (titles > 0 && is_number(row.cell(titles))) {
        throw InputError(fmt::format(
            "{}, line {}: there are more numbers than the {} titles. Where a comma is part of a "
            "number, quote the number or separate the columns with semicolons",
            table.source, row.line, titles));
    }
}

/// Words alone, between rows of numbers, head a table whose columns may mean something else.
void refuse_second_table(const Table& table) {
    const auto starts_with_digit = [](std::string_view cell) {
        return is_number(cell.substr(0, 1));
    };
    for (const TableRow& row : table.rows) {
        if (std::ranges::none_of(row.cells, starts_with_digit) &&
            std::ranges::none_of(row.cells, is_number)) {
            throw InputError(fmt::format(
                R"({}, line {}: expected numbers, got "{:.60}". If another table starts there, save )"
                "each in a file of its own, or give both the same header",
                table.source, row.line, trim(join(row.cells, " "))));
        }
    }
}

/// Returns a note on the rows that it left out, or nothing.
std::string collect_rows(const Table& table, const ColumnChoice& choice, const Series& series,
                         const std::vector<std::string>& failures, SampleCollector& collector) {
    std::vector<TitleMeaning> meanings;
    for (const std::size_t column : choice.values) {
        question_thousands(table, column);
        meanings.push_back(meaning_of(table, column));
        if (!meanings.back().seconds && !choice.unit) {
            refuse_missing_unit(table, column);
        }
    }
    std::vector<std::string> left_out;
    std::vector<std::size_t> failed;
    for (std::size_t at = 0; at < table.rows.size(); ++at) {
        const TableRow& row = table.rows[at];
        refuse_extra_numbers(table, row);
        if (is_number(row.cell(choice.jobs)) && table.real(row, choice.jobs) == 0) {
            left_out.push_back(fmt::format("line {} has 0 jobs, which no law takes", row.line));
            continue;
        }
        if (!failures[at].empty()) {
            failed.push_back(at);
            continue;
        }
        const double jobs = jobs_cell(table, row, choice.jobs);
        for (std::size_t i = 0; i < choice.values.size(); ++i) {
            const std::size_t column = choice.values[i];
            if (i > 0 && row.cell(column).empty()) {
                continue;  // this job count has fewer repetitions
            }
            const double value =
                choice.throughput.value_or(false)
                    ? table.real(row, column)
                    : time_cell(table, row, column,
                                row_unit_s(table, row, choice, meanings[i].seconds),
                                meanings[i].clock_in_hours);
            collector.add(series.names[at], jobs, usable_cell(table, row, column, value));
        }
    }
    // A job that failed and was run again has the time of its good runs.
    for (const std::size_t at : failed) {
        const double jobs = jobs_cell(table, table.rows[at], choice.jobs);
        if (collector.has(series.names[at], jobs)) {
            left_out.push_back(failures[at]);
        } else {
            collector.fail(series.names[at], jobs, Status::Failed, failures[at]);
        }
    }
    const std::size_t count = left_out.size();
    left_out.resize(std::min<std::size_t>(count, 3));
    return count == 0 ? ""
                      : fmt::format("Rows left out ({}): {}{}.", count, join(left_out, "; "),
                                    count > left_out.size() ? "; and more" : "");
}

}  // namespace

Record read_scaling_table(const Table& whole, const ImportOptions& options) {
    const Table table = with_captioned_unit(with_units_joined(without_closing_rows(whole)));
    refuse_second_table(table);
    refuse_extra_numbers(table, table.rows.front());
    const std::string header_note =
        table.unmatched_header ? unmatched_header_note(table, options) : "";
    ColumnChoice choice = choose_columns(table, options);
    if (options.x.empty()) {
        question_go_benchmarks(table, choice);
    }
    const std::vector<std::string> failures = take_failures(table, choice);
    const Series series = find_series(table, choice);
    const bool throughput = choice.throughput.value_or(false);

    Sweep pattern = foreign_sweep("table", options.weak.value_or(false));
    if (throughput) {
        pattern.rate_unit = read_title(title_of(table, choice.values.front())).rate_unit;
    }
    SampleCollector collector(pattern, throughput, table.source);
    std::vector notes{reading_note(table, choice, series), header_note,
                      collect_rows(table, choice, series, failures, collector)};
    std::erase(notes, "");
    Record record = collector.finish();
    question_rate_units(table, choice, series);
    if (!options.by) {
        question_odd_rows(table, choice, series, failures);
        question_leaps(table, choice, series, failures);
    }
    if (!throughput && !options.weak) {
        question_strong_scaling(table, choice, series, record);
    }
    if (!throughput && !options.throughput) {
        question_rising_times(table, choice, record, options);
        question_late_falls(table, choice, record);
        if (!options.weak) {
            question_summed_times(table, choice, record);
        }
    }
    for (Sweep& sweep : record.sweeps) {
        sweep.notes = notes;
        if (!throughput && !options.weak && hardly_changes(sweep)) {
            sweep.notes.emplace_back(
                "The time hardly changes. If the work grew with the jobs, add --scaling weak.");
        }
    }
    return record;
}

}  // namespace bench4xpu

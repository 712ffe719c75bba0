// Anybody's table of jobs against time or throughput.
#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "results/import/cells.hpp"
#include "results/import/collector.hpp"
#include "results/import/doubts.hpp"
#include "results/import/failures.hpp"
#include "results/import/readers.hpp"
#include "results/import/reading_note.hpp"
#include "results/import/row_doubts.hpp"
#include "results/import/tidy_table.hpp"
#include "results/import/time_cells.hpp"
#include "results/import/titles.hpp"
#include "support/strings.hpp"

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
            const double value = choice.throughput.value_or(false)
                                     ? table.real(row, column)
                                     : time_cell_s(table, row, choice, column, meanings[i]);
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
    Table table = tidy_table(whole);
    refuse_extra_numbers(table, table.rows.front());
    const std::string header_note =
        table.unmatched_header ? unmatched_header_note(table, options) : "";
    ColumnChoice choice = choose_columns(table, options);
    if (move_unit_to_titles(table, choice)) {
        choice.throughput =
            options.throughput.value_or(meaning_of(table, choice.values[0]).throughput_rank > 0);
    }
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
        question_unlike_rows(table, choice, series, failures, options);
    }
    if (throughput && !options.throughput && options.weak.value_or(true)) {
        question_level_rates(table, choice, series, record);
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

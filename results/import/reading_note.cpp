#include "results/import/reading_note.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "results/import/cells.hpp"
#include "results/import/time_cells.hpp"
#include "support/strings.hpp"
#include "support/written_number.hpp"

namespace bench4xpu {
namespace {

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

}  // namespace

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
    note += series.by_block ? " Each block of rows is a series." : "";
    note += !choice.series && (series.by_block || !series.columns.empty())
                ? " To pool them, add --by none."
                : "";
    note += left_out.empty() ? "" : fmt::format(" Left out: {}.", column_names(table, left_out));
    if (values_are_unnamed(table, choice) && !table.header.empty()) {
        return note + " If those are rates, add --throughput.";
    }
    return note + (choice.throughput.value_or(false)
                       ? " A time here is the inverse of a throughput."
                       : "");
}

}  // namespace bench4xpu

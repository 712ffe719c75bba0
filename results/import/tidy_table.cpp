#include "results/import/tidy_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/errors.hpp"
#include "results/import/cells.hpp"
#include "results/import/titles.hpp"
#include "support/strings.hpp"
#include "support/written_number.hpp"

namespace bench4xpu {
namespace {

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

/// Words alone, between rows of numbers, head a table whose columns may mean something else.
void refuse_second_table(const Table& table) {
    const auto starts_with_digit = [](std::string_view cell) {
        return is_number(cell.substr(0, 1));
    };
    for (const TableRow& row : table.rows) {
        if (std::ranges::none_of(row.cells, starts_with_digit) &&
            std::ranges::none_of(row.cells, is_number)) {
            throw InputError(fmt::format(
                R"({}, line {}: expected numbers, got "{:.60}". Mend or remove the line, or if )"
                "another table starts there, save each in a file of its own",
                table.source, row.line, trim(join(row.cells, " "))));
        }
    }
}

}  // namespace

Table tidy_table(Table table) {
    table = with_captioned_unit(with_units_joined(without_closing_rows(std::move(table))));
    refuse_second_table(table);
    return table;
}

bool move_unit_to_titles(Table& table, const ColumnChoice& choice) {
    const auto column = table.column({"unit", "units"});
    if (!column || choice.unit || meaning_of(table, choice.values.front()).is_measured()) {
        return false;
    }
    const std::string unit(table.rows.front().cell(*column));
    if (!read_title(unit).is_measured()) {
        return false;
    }
    const auto other = std::ranges::find_if(
        table.rows, [&](const TableRow& row) { return row.cell(*column) != unit; });
    if (other != table.rows.end()) {
        if (choice.throughput.value_or(false)) {
            return false;  // each series may have its own
        }
        throw InputError(fmt::format(
            "{}: expected {}, as above, got {}. Write them in one unit, or add --throughput if "
            "each series is a rate in a unit of its own",
            table.where(*other, *column), unit, other->cell(*column)));
    }
    table.header.resize(std::max(table.header.size(), std::ranges::max(choice.values) + 1));
    for (const std::size_t values : choice.values) {
        table.header[values] += " (" + unit + ")";
    }
    return true;
}

}  // namespace bench4xpu

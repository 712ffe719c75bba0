#include "results/import/time_cells.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "results/import/cells.hpp"
#include "support/strings.hpp"
#include "support/written_number.hpp"

namespace bench4xpu {
namespace {

std::optional<double> unit_in_cell(std::string_view cell) {
    const std::size_t digits = cell.find_last_of("0123456789") + 1;
    return digits == 0 ? std::nullopt : seconds_in(trim(cell.substr(digits)));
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

}  // namespace

bool is_short_clock(std::string_view cell) {
    return std::ranges::count(cell, ':') == 1;
}

/// A unit in the cell, as in `12.5 ms`, overrides the column's.
double time_cell_s(const Table& table, const TableRow& row, const ColumnChoice& choice,
                   std::size_t column, const TitleMeaning& meaning) {
    const double seconds = row_unit_s(table, row, choice, meaning.seconds);
    const std::string_view cell = row.cell(column);
    const std::size_t digits = cell.find_last_of("0123456789") + 1;
    const auto unit = unit_in_cell(cell);
    const auto duration_s = written_duration_s(replace_all(std::string(cell), " ", ""));
    if (duration_s && !is_number(trim(cell.substr(0, digits)))) {
        return *duration_s * (meaning.clock_in_hours && is_short_clock(cell) ? 60 : 1);
    }
    if (!unit) {
        return table.real(row, column) * seconds;
    }
    TableRow bare = row;
    bare.cells[column].resize(digits);
    return table.real(bare, column) * *unit;
}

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

}  // namespace bench4xpu

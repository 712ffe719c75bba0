#include "results/import/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "results/import/collector.hpp"
#include "support/parse.hpp"
#include "support/strings.hpp"
#include "support/written_number.hpp"

namespace bench4xpu {

bool starts_as_quantity(std::string_view cell) {
    const std::size_t digit = cell.find_first_of("0123456789");
    const auto twice = [&](char mark) { return std::ranges::count(cell, mark) > 1; };
    const auto is_letter = [](char sign) { return (sign | ' ') >= 'a' && (sign | ' ') <= 'z'; };
    const bool date = twice('-') || twice('.') || (twice('/') && !is_letter(cell.back())) ||
                      cell.ends_with("AM") || cell.ends_with("PM");
    return digit != std::string_view::npos && !date && !cell.ends_with('%') &&
           std::ranges::none_of(cell.substr(0, digit), is_letter);
}

bool holds_numbers(const Table& table, std::size_t column) {
    std::size_t numbers = 0;
    for (const TableRow& row : table.rows) {
        const std::string_view cell = row.cell(column);
        const bool has_unit = seconds_in(cell.substr(cell.find_last_of("0123456789 ") + 1)) ||
                              cell.ends_with('k') || cell.ends_with('K');
        numbers += is_number(cell) || (has_unit && is_number(cell.substr(0, 1))) ? 1 : 0;
    }
    return 2 * numbers >= table.rows.size();
}

bool holds_quantities(const Table& table, std::size_t column) {
    const auto is_quantity = [&](const TableRow& row) {
        return starts_as_quantity(row.cell(column));
    };
    return holds_numbers(table, column) || (meaning_of(table, column).is_measured() &&
                                            std::ranges::any_of(table.rows, is_quantity));
}

std::optional<double> cell_quantity(const Table& table, const TableRow& row, std::size_t column) {
    const std::string_view cell = row.cell(column);
    return is_number(cell) ? table.real(row, column)
                           : written_duration_s(replace_all(std::string(cell), " ", ""));
}

std::optional<double> written_size(const Table& table, const TableRow& row, std::size_t column) {
    if (is_number(row.cell(column))) {
        return table.real(row, column);
    }
    const std::string_view cell = row.cell(column);
    const std::string text = replace_all(to_lower(cell.substr(cell.find('=') + 1)), "\u00d7", "x");
    double size = 1;
    for (const std::string& factor : split(replace_all(text, "*", "x"), 'x')) {
        const std::size_t end = std::min(factor.find_first_not_of("0123456789."), factor.size());
        const std::string_view rest = trim(std::string_view(factor).substr(end));
        const auto plain = plain_number(factor.substr(0, end), '.');
        if (!plain || factor.size() > 32 || rest.find_first_of(":%") != std::string_view::npos) {
            return std::nullopt;
        }
        const double number = parse_real(*plain, "a size");
        const auto power = rest.starts_with('^') ? plain_number(rest.substr(1), '.') : std::nullopt;
        const std::size_t prefix = rest.empty() ? 0 : std::string_view("kmgt").find(rest[0]) + 1;
        size *= power ? std::pow(number, parse_real(*power, table.where(row, column)))
                      : number * std::pow(1000.0, static_cast<double>(prefix));
    }
    return size;
}

bool column_varies(const Table& table, std::size_t column) {
    return std::ranges::any_of(table.rows, [&](const TableRow& row) {
        return row.cell(column) != table.rows.front().cell(column);
    });
}

double usable_cell(const Table& table, const TableRow& row, std::size_t column, double value) {
    if (!is_usable_quantity(value)) {
        throw InputError(fmt::format("{}: {} cannot be fitted; it should be positive, {}",
                                     table.where(row, column), row.cell(column),
                                     kUsableQuantities));
    }
    return value;
}

std::string title_of(const Table& table, std::size_t column) {
    return column < table.header.size() ? table.header[column] : "";
}

TitleMeaning meaning_of(const Table& table, std::size_t column) {
    const std::string title = title_of(table, column);
    TitleMeaning meaning = read_title(title);
    if (!meaning.may_be_minutes) {
        return meaning;
    }
    const std::string stem = words_of(title).front();
    const auto is_kin = [&](const std::string& other) { return to_lower(other).starts_with(stem); };
    return std::ranges::count_if(table.header, is_kin) > 1 ? meaning : read_title(title + " (min)");
}

std::string column_name(const Table& table, std::size_t column) {
    const std::string title = title_of(table, column);
    return title.empty() ? fmt::format("column {}", column + 1) : fmt::format("\"{}\"", title);
}

}  // namespace bench4xpu

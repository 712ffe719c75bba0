// What a column's cells and title say, whatever role the column gets.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "results/import/titles.hpp"
#include "support/table.hpp"

namespace bench4xpu {

/// `1h 5m`, `900k` or `>3600`, but no word, percentage or date.
bool starts_as_quantity(std::string_view cell);

/// In most rows: a damaged cell is for the reader to refuse by its line.
bool holds_numbers(const Table& table, std::size_t column);

/// Numbers, or under a measurement's title anything that starts as one, such as `1.7 GB/s`.
bool holds_quantities(const Table& table, std::size_t column);

/// A number, or a duration in seconds: enough to compare a column's cells with each other.
std::optional<double> cell_quantity(const Table& table, const TableRow& row, std::size_t column);

/// `4096`, `512 KiB`, `2M`, `2^20`, `N=100` or `128x128`, as nearly as tells how it grows.
std::optional<double> written_size(const Table& table, const TableRow& row, std::size_t column);

/// Whether some row differs from the first.
bool column_varies(const Table& table, std::size_t column);

/// `value`, which was read from this cell, or an InputError where it cannot be fitted.
double usable_cell(const Table& table, const TableRow& row, std::size_t column, double value);

/// Empty where the column has no title.
std::string title_of(const Table& table, std::size_t column);

/// What its title says. `time_min` is in minutes, unless a title such as `time_max` is beside it.
TitleMeaning meaning_of(const Table& table, std::size_t column);

/// `"time (ms)"`, or `column 2` where it has no title.
std::string column_name(const Table& table, std::size_t column);

}  // namespace bench4xpu

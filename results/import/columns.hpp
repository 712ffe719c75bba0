// Which columns of a table hold the jobs and the measurements.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "results/import/import.hpp"
#include "results/import/titles.hpp"
#include "support/table.hpp"

namespace bench4xpu {

struct ColumnChoice {
    std::size_t jobs = 0;
    std::vector<std::size_t> values;                 ///< several where each holds one repetition
    std::optional<std::vector<std::size_t>> series;  ///< where `--by` names them
    std::vector<std::size_t> others;                 ///< with no role so far
    std::optional<std::size_t> unit;                 ///< holds each row's unit of time
    std::optional<bool> throughput;                  ///< none where neither options nor titles say
};

/// Throws an InputError that lists the columns where the choice is not clear.
ColumnChoice choose_columns(const Table& table, const ImportOptions& options);

/// In most rows: a damaged cell is for the reader to refuse by its line.
bool holds_numbers(const Table& table, std::size_t column);

/// Numbers, or under a measurement's title anything that starts as one, such as `1.7 GB/s`.
bool holds_quantities(const Table& table, std::size_t column);

/// A number, or a duration in seconds: enough to compare a column's cells with each other.
std::optional<double> cell_quantity(const Table& table, const TableRow& row, std::size_t column);

/// `4096`, `512 KiB`, `2M`, `2^20`, `N=100` or `128x128`, as nearly as tells how it grows.
std::optional<double> written_size(const Table& table, const TableRow& row, std::size_t column);

/// The row's time, or the inverse of its throughput, in any unit.
std::optional<double> row_time(const Table& table, const TableRow& row, const ColumnChoice& choice);

/// Whether no option, title, unit or clock says that the values are times, or a throughput.
bool values_are_unnamed(const Table& table, const ColumnChoice& choice);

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

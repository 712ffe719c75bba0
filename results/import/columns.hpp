// Which columns of a table hold the jobs and the measurements.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "results/import/import.hpp"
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

/// The row's time, or the inverse of its throughput, in any unit.
std::optional<double> row_time(const Table& table, const TableRow& row, const ColumnChoice& choice);

/// Whether no option, title, unit or clock says that the values are times, or a throughput.
bool values_are_unnamed(const Table& table, const ColumnChoice& choice);

}  // namespace bench4xpu

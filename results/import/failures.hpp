// Which rows of a table tell of a run that failed, and so are no measurement.
#pragma once

#include <string>
#include <vector>

#include "results/import/columns.hpp"

namespace bench4xpu {

/// For each row, why its run failed, or nothing. A column that says so leaves `choice.others`.
std::vector<std::string> take_failures(const Table& table, ColumnChoice& choice);

}  // namespace bench4xpu

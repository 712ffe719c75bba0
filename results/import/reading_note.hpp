// The line that says which of a table's columns were taken, as what and in which unit.
#pragma once

#include <string>

#include "results/import/series.hpp"

namespace bench4xpu {

std::string reading_note(const Table& table, const ColumnChoice& choice, const Series& series);

}  // namespace bench4xpu

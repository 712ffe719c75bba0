// Times as a table writes them: with the unit in the title, in the cell or beside it, or as a
// clock.
#pragma once

#include <optional>
#include <string_view>

#include "results/import/columns.hpp"
#include "results/import/titles.hpp"

namespace bench4xpu {

/// `4:00`, which may be minutes or hours.
bool is_short_clock(std::string_view cell);

/// The row's time in one of `choice.values`, whose title has this meaning, in seconds.
double time_cell_s(const Table& table, const TableRow& row, const ColumnChoice& choice,
                   std::size_t column, const TitleMeaning& meaning);

/// A bare 330 among `620 ms` and `1.2 s` could be either.
void refuse_missing_unit(const Table& table, std::size_t column);

}  // namespace bench4xpu

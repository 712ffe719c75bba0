// Brings a scaling table to one form: a row for each measurement, and units where they belong.
#pragma once

#include "results/import/columns.hpp"

namespace bench4xpu {

/// Throws an InputError where rows of words alone stand between those of numbers.
Table tidy_table(Table table);

/// Moves a unit such as `ops/us` or `ms/op` from a column titled `unit` into the titles of the
/// values, where those say nothing. Returns whether it did.
bool move_unit_to_titles(Table& table, const ColumnChoice& choice);

}  // namespace bench4xpu

// Brings a scaling table to one form: a row for each measurement, and units where they belong.
#pragma once

#include "support/table.hpp"

namespace bench4xpu {

/// Throws an InputError where rows of words alone stand between those of numbers.
Table tidy_table(Table table);

}  // namespace bench4xpu

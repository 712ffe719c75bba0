// What the place of a word in its line tells about a table whose columns are parted by blanks.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/rows.hpp"

namespace bench4xpu {

/// The text with tabs between its columns, where a rule such as `---- ------` marks them and some
/// cell is blank, as `sacct` prints. Blanks alone would move the next cells into its place.
std::optional<std::string> cut_along_rule(std::string_view text);

/// Gives the row above `data`, which is of words, a title for each column where their places allow:
/// a title may hold single blanks, and pandas and R put none, or a line of its own, over a row
/// index.
void align_titles(std::vector<TableRow>& rows, std::vector<TableRow>::iterator data,
                  std::string_view text);

}  // namespace bench4xpu

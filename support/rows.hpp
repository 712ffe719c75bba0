// Cuts delimited text into rows of cells. What the rows mean is for table.hpp to find out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bench4xpu {

inline constexpr std::size_t kMaxTableCells = 4'000'000;

struct TableRow {
    std::size_t line = 0;            ///< in the file, from 1
    std::vector<std::string> cells;  ///< trimmed and unquoted; empty ones at the end are left off
    std::string comment;             ///< after its numbers; parse_table moves it out of the cells

    /// Empty past the row's end.
    [[nodiscard]] std::string_view cell(std::size_t column) const {
        return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
    }
};

/// All rows that hold more than blanks and ruled lines. A space as the separator stands for any run
/// of blanks. Throws an InputError that names `source` past kMaxTableCells.
std::vector<TableRow> scan_rows(std::string_view text, char separator, std::string_view source);

}  // namespace bench4xpu

// Tables of numbers as people save them: CSV, TSV, Markdown or aligned columns, with or without a
// title, a header, comments, quotes, blank rows, a closing total, decimal commas, grouped
// thousands and errors such as `± 2`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/rows.hpp"

namespace bench4xpu {

inline constexpr std::uint64_t kMaxTableBytes = std::uint64_t{64} << 20U;

/// Rows that follow a gap, a comment or a repeated header.
struct TableBlock {
    std::size_t line = 0;  ///< of the first row
    std::string heading;   ///< the comment or title above it; may be empty
};

struct Table {
    std::string source;               ///< the file's name, for messages
    std::vector<std::string> header;  ///< as written; empty where there is none
    std::string caption;              ///< the other text above the data, up to 64 KiB
    std::vector<TableRow> rows;       ///< the data: never empty, and not yet checked
    std::vector<TableBlock> blocks;
    /// Where there is no header: a row of words just above the data that does not match its
    /// columns.
    std::optional<TableRow> unmatched_header;
    char separator = ',';
    std::optional<char> decimal_mark;  ///< where some cell leaves no doubt

    /// The first of `names` that heads a column. Only letters and digits are compared, in any
    /// case, so `time_s` finds `Time (s)`.
    [[nodiscard]] std::optional<std::size_t> column(
        std::initializer_list<std::string_view> names) const;

    /// `layers.csv, line 7, K`: how a message about this cell starts.
    [[nodiscard]] std::string where(const TableRow& row, std::size_t column) const;

    /// A finite number, or an InputError that says where.
    [[nodiscard]] double real(const TableRow& row, std::size_t column) const;

    /// A whole number as `parse_count` reads it, or an InputError that says where.
    [[nodiscard]] std::uint64_t count(const TableRow& row, std::size_t column,
                                      std::uint64_t least = 1,
                                      std::uint64_t most = UINT64_MAX) const;
};

/// Whether a cell is written as a number, in any of the ways that `Table::real` reads.
bool is_number(std::string_view cell);

/// Takes text from `decode_text`. Throws an InputError where there is no row with a number.
Table parse_table(std::string_view text, std::string source);

Table read_table(const std::filesystem::path& path);

}  // namespace bench4xpu

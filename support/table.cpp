#include "support/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "support/aligned_text.hpp"
#include "support/parse.hpp"
#include "support/text_file.hpp"
#include "support/written_number.hpp"

namespace bench4xpu {
namespace {

using TableRows = std::vector<TableRow>;

/// A spreadsheet's errors, such as `#REF!`, start with the same sign but stand for lost data.
bool is_comment_row(const TableRow& row) {
    const std::string_view first = row.cell(0);
    const bool error = first == "#N/A" || (first.find(' ') == std::string_view::npos &&
                                           (first.ends_with('!') || first.ends_with('?')));
    return (first.starts_with('#') && !error) || first.starts_with("//");
}

/// Counts such as `4k` and durations such as `2:03` are data too.
bool is_data_cell(std::string_view cell) {
    const std::size_t suffix = cell.size() - (cell.find_last_not_of("kKMGTi") + 1);
    return (suffix <= 2 && is_number(cell.substr(0, cell.size() - suffix))) ||
           written_duration_s(replace_all(std::string(cell), " ", ""));
}

/// `12 ± 1 ms` gives `12 ms`. Between blanks, the error is cells of its own.
void drop_errors(std::vector<std::string>& cells) {
    for (auto cell = cells.begin(); cell != cells.end();) {
        const std::size_t sign = std::min({cell->find("±"), cell->find("+/-"), cell->find("+-")});
        const std::string value(trim(std::string_view(*cell).substr(0, sign)));
        const bool alone = *cell == "±" || *cell == "+/-" || *cell == "+-";
        if (alone && cell != cells.begin() && cell + 1 != cells.end()) {
            cell = cells.erase(cell, cell + 2);
            continue;
        }
        if (sign != std::string::npos && is_data_cell(value)) {
            const std::size_t unit = cell->find_last_of("0123456789%") + 1;
            *cell = value + (is_number(value) && unit > sign ? cell->substr(unit) : "");
        }
        ++cell;
    }
}

/// A comment after a number runs to the end of the row.
void part_comment(TableRow& row, char separator) {
    std::vector<std::string>& cells = row.cells;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const std::size_t mark = cells[i].find('#');
        const bool whole_cell = mark == 0 && i > 0 && is_data_cell(cells[i - 1]) &&
                                (separator == ' ' || cells[i].starts_with("# "));
        if (whole_cell ||
            (mark != std::string::npos && is_data_cell(trim(cells[i].substr(0, mark))))) {
            const std::string text = join(cells, " ");
            row.comment = trim(std::string_view(text).substr(text.rfind('#') + 1));
            cells[i] = std::string(trim(cells[i].substr(0, mark)));
            cells.resize(whole_cell ? i : i + 1);
        }
    }
}

/// Markdown's `**16**`.
void drop_emphasis(std::string& cell) {
    const std::size_t stars = cell.find_first_not_of('*');
    if (stars != std::string::npos && cell.ends_with(cell.substr(0, stars))) {
        cell = cell.substr(stars, cell.size() - 2 * stars);
    }
}

/// `<int> <dbl>`, as R prints under a tibble's titles.
bool lists_types(const TableRow& row) {
    return std::ranges::all_of(row.cells, [](const std::string& cell) {
        return cell.starts_with('<') && cell.ends_with('>');
    });
}

TableRows bare_rows(std::string_view text, char separator, std::string_view source) {
    TableRows rows = scan_rows(text, separator, source);
    for (TableRow& row : rows) {
        if (separator == '|') {
            std::ranges::for_each(row.cells, drop_emphasis);
        }
        drop_errors(row.cells);
        part_comment(row, separator);
    }
    std::erase_if(rows, lists_types);
    return rows;
}

std::size_t data_cells(const TableRow& row) {
    return is_comment_row(row) ? 0
                               : std::count_if(row.cells.begin(), row.cells.end(), is_data_cell);
}

/// The separator that sets the most numbers free. On a tie the comma yields to those that are
/// never part of a number. Spaces must win clearly, since names such as `conv 1` have them too.
char detect_separator(std::string_view text, std::string_view source) {
    constexpr std::size_t kSampleBytes = 1U << 16U;
    char best = ',';
    std::size_t most = 0;
    bool titled = false;  // some separator cuts a header and the first row alike
    for (const char separator : {'\t', ';', '|', ',', ' '}) {
        const TableRows rows = bare_rows(text.substr(0, kSampleBytes), separator, source);
        std::size_t numbers = 0;
        for (const TableRow& row : rows) {
            numbers += data_cells(row) > 1 ? data_cells(row) : 0;
        }
        if (numbers > (separator == ' ' ? most + most / 2 : most) &&
            (separator != ' ' || !titled)) {
            best = separator;
            most = numbers;
        }
        titled |= rows.size() > 1 && rows[0].cells.size() > 1 && data_cells(rows[0]) == 0 &&
                  rows[0].cells.size() == rows[1].cells.size() && data_cells(rows[1]) > 0 &&
                  !is_comment_row(rows[0]);
    }
    return best;
}

/// Where the data surely has begun. A title may hold numbers too, but not as the rows below do.
TableRows::iterator first_full_row(TableRows& rows) {
    std::vector<std::size_t> counts;
    for (auto row = rows.begin(); row != rows.end() && counts.size() < 1000; ++row) {
        if (const std::size_t count = data_cells(*row); count > 0) {
            counts.push_back(count);
        }
    }
    std::sort(counts.begin(), counts.end());
    const std::size_t enough = counts.empty() ? 1 : (counts[counts.size() / 2] + 1) / 2;
    return std::find_if(rows.begin(), rows.end(), [&](const TableRow& row) {
        const std::size_t count = data_cells(row);
        const auto words = std::count_if(row.cells.begin(), row.cells.end(), [](const auto& cell) {
            return !cell.empty() && !is_data_cell(cell);
        });
        const bool usual = !counts.empty() && count >= counts[counts.size() / 2];
        return count > 0 && (usual || (count >= enough && is_data_cell(row.cell(0))) ||
                             (count >= enough && std::cmp_greater(count, words)));
    });
}

/// Between blanks, `Time (ms)` is one title, and in `12 ms` the unit needs none.
bool fit_spaced_titles(std::vector<std::string>& titles, const TableRow& data) {
    for (std::size_t i = titles.size(); i-- > 1 && titles.size() > data_cells(data);) {
        if (titles[i].starts_with('(') || titles[i].starts_with('[')) {
            titles[i - 1] += ' ' + titles[i];
            titles.erase(titles.begin() + static_cast<std::ptrdiff_t>(i));
        }
    }
    return titles.size() == data.cells.size() ||
           (titles.size() > 1 && titles.size() + 1 == data.cells.size() &&
            !is_data_cell(data.cells.back()));
}

/// `(ms)`, `MB/s`, or a blank or a dash for none.
bool is_unit_cell(const std::string& cell) {
    return cell.empty() || cell == "-" || cell.starts_with('(') || cell.starts_with('[') ||
           cell.ends_with("/s") || seconds_in(cell);
}

/// A row of units under a row of titles becomes part of them. Between blanks, it may skip the
/// first.
void join_unit_rows(TableRows& rows, char separator) {
    for (std::size_t at = 1; at < rows.size(); ++at) {
        std::vector<std::string>& titles = rows[at - 1].cells;
        std::vector<std::string>& units = rows[at].cells;
        const std::size_t first = separator == ' ' ? titles.size() - units.size() : 0;
        if (titles.size() < std::max<std::size_t>(units.size(), 2) || first > 1 ||
            !std::ranges::all_of(units, is_unit_cell) || is_comment_row(rows[at - 1]) ||
            std::ranges::any_of(titles, is_data_cell)) {
            continue;
        }
        for (std::size_t i = 0; i < units.size(); ++i) {
            if (units[i].find_first_not_of("([-])") != std::string::npos) {
                const bool bare = units[i].find_first_of("([") != 0;
                titles[first + i] += bare ? " (" + units[i] + ")" : " " + units[i];
            }
        }
        units.clear();
    }
    std::erase_if(rows, [](const TableRow& row) { return row.cells.empty(); });
}

bool is_lone_word(const TableRow& row) {
    return std::ranges::count(row.cells, "") + 1 == std::ssize(row.cells) &&
           !is_data_cell(row.cells.back());
}

/// One word under a row of several, such as `Small mesh` under the header.
bool opens_section(const TableRows& rows, TableRows::const_iterator row) {
    return is_lone_word(*row) && row != rows.begin() && !is_lone_word(row[-1]) &&
           !is_comment_row(row[-1]) && data_cells(row[-1]) == 0 &&
           row[-1].cells.size() >= row->cells.size();
}

/// The last row of words that is as wide as the data. NumPy and gnuplot put theirs in a comment.
TableRows::iterator find_header(TableRows& rows, TableRows::iterator data, Table& table) {
    const char separator = table.separator;
    for (const bool in_comment : {false, true}) {
        for (auto row = data; row != rows.begin();) {
            --row;
            if (is_comment_row(*row) != in_comment || (!in_comment && opens_section(rows, row)) ||
                std::any_of(row->cells.begin(), row->cells.end(), is_number)) {
                continue;
            }
            std::vector<std::string> names = row->cells;
            if (in_comment && names[0] != "#") {
                names[0] = trim(std::string_view(names[0]).substr(names[0][0] == '#' ? 1 : 2));
            } else if (in_comment && separator == ' ') {
                names.erase(names.begin());
            }
            const bool fits = separator == ' ' ? fit_spaced_titles(names, *data)
                              : in_comment
                                  ? names.size() == data->cells.size()
                                  : names.size() >= std::min(data->cells.size(), data_cells(*data));
            if (fits) {
                table.header = std::move(names);
                return row;
            }
        }
    }
    return rows.end();
}

/// A table may start in a spreadsheet's second column, and a Markdown row starts with a bar.
void drop_empty_leading_columns(Table& table) {
    std::size_t empty = SIZE_MAX;
    for (const TableRow& row : table.rows) {
        const auto filled = std::find_if(row.cells.begin(), row.cells.end(),
                                         [](const auto& cell) { return !cell.empty(); });
        empty = std::min<std::size_t>(empty, filled - row.cells.begin());
    }
    const auto drop = [&](std::vector<std::string>& cells) {
        cells.erase(cells.begin(), cells.begin() + std::min(empty, cells.size()));
    };
    drop(table.header);
    for (TableRow& row : table.rows) {
        drop(row.cells);
    }
}

std::optional<char> evident_decimal_mark(const TableRows& rows) {
    for (const TableRow& row : rows) {
        for (const std::string& cell : row.cells) {
            const bool point = plain_number(cell, '.').has_value();
            if (point != plain_number(cell, ',').has_value()) {
                return point ? '.' : ',';
            }
        }
    }
    return std::nullopt;
}

/// The cell in plain form; `1,024` and `1.024` are read with the likely mark as the decimal one.
std::string plain_cell(const Table& table, const TableRow& row, std::size_t column, char likely) {
    const std::string_view cell = row.cell(column);
    if (cell.empty()) {
        throw InputError(table.where(row, column) + ": the value is missing");
    }
    const char mark = table.decimal_mark.value_or(likely);
    if (auto plain = plain_number(cell, mark)) {
        return *plain;
    }
    return plain_number(cell, mark == '.' ? ',' : '.').value_or(std::string(cell));
}

std::string header_key(std::string_view name) {
    std::string key = to_lower(name);
    std::erase_if(key, [](unsigned char character) {
        return character < 0x80 && (character < 'a' || character > 'z') &&
               (character < '0' || character > '9');
    });
    return key;
}

bool is_total_row(const TableRow& row) {
    const std::string label = header_key(row.cell(0));
    return label == "total" || label == "totals" || label == "grandtotal" || label == "sum";
}

std::string heading_of(const TableRow& row) {
    const std::string text = join(row.cells, " ");
    return std::string(trim(text.substr(std::min(text.find_first_not_of("#/"), text.size()))));
}

/// Moves the rows from `data` on into the table, less comments, repeated headers and their titles.
void take_rows(Table& table, TableRows& rows, TableRows::iterator data,
               const std::vector<std::string>& written_header) {
    constexpr std::size_t kLongestCaption = 1U << 16U;
    std::string heading;
    std::size_t next_line = 0;
    const bool has_sections =
        data - rows.begin() > 1 && data[-2].cells == written_header && is_lone_word(data[-1]);
    for (auto row = rows.begin(); row != rows.end(); ++row) {
        if (row->cells == written_header || row->cells == table.header) {
            continue;
        }
        const bool titles_block = row + 1 != rows.end() && row[1].cells == written_header &&
                                  !is_data_cell(row->cell(0)) && data_cells(*row) < 2;
        if (row < data || is_comment_row(*row) || titles_block ||
            (has_sections && is_lone_word(*row))) {
            heading = heading_of(*row);
            if (row < data && table.caption.size() + heading.size() < kLongestCaption) {
                table.caption += heading + '\n';
            }
            continue;
        }
        if (row->line != next_line) {
            table.blocks.push_back({row->line, std::exchange(heading, {})});
        }
        next_line = row->line + 1;
        table.rows.push_back(std::move(*row));
    }
}

}  // namespace

std::optional<std::size_t> Table::column(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
        for (std::size_t position = 0; position < header.size(); ++position) {
            if (header_key(header[position]) == header_key(name)) {
                return position;
            }
        }
    }
    return std::nullopt;
}

std::string Table::where(const TableRow& row, std::size_t column) const {
    const bool named = column < header.size() && !header[column].empty();
    return fmt::format("{}, line {}, {}", source, row.line,
                       named ? header[column] : fmt::format("column {}", column + 1));
}

double Table::real(const TableRow& row, std::size_t column) const {
    const bool comma = separator != ',' && row.cell(column).find(',') != std::string_view::npos;
    return parse_real(plain_cell(*this, row, column, comma ? ',' : '.'), where(row, column));
}

std::uint64_t Table::count(const TableRow& row, std::size_t column, std::uint64_t least,
                           std::uint64_t most) const {
    const std::string plain = plain_cell(*this, row, column, separator == ';' ? ',' : '.');
    if (plain.starts_with('-') && is_number(plain)) {
        throw InputError(
            fmt::format("{}: {} is negative; the least is {}", where(row, column), plain, least));
    }
    return parse_count(plain, where(row, column), least, most);
}

bool is_number(std::string_view cell) {
    return plain_number(cell, '.') || plain_number(cell, ',');
}

Table parse_table(std::string_view text, std::string source) {
    std::string plain = with_plain_spaces(text);
    Table table;
    table.source = std::move(source);
    table.separator = detect_separator(plain, table.source);
    if (auto cut = table.separator == ' ' ? cut_along_rule(plain) : std::nullopt) {
        plain = std::move(*cut);
        table.separator = '\t';
    }
    TableRows rows = bare_rows(plain, table.separator, table.source);
    join_unit_rows(rows, table.separator);

    auto data = first_full_row(rows);
    if (data == rows.end()) {
        throw InputError(table.source +
                         (rows.empty() ? ": the file is empty" : ": found no row of numbers"));
    }
    if (table.separator == ' ' && data != rows.begin() && data_cells(data[-1]) == 0) {
        align_titles(rows, data, plain);
    }
    std::vector<std::string> written_header;
    if (const auto header = find_header(rows, data, table); header != rows.end()) {
        written_header = header->cells;
        // A damaged first row is still data, for the caller to refuse.
        data = std::find_if(header + 1, data, [](const auto& row) { return data_cells(row) > 0; });
    } else if (data != rows.begin() && std::ranges::none_of(data[-1].cells, is_number)) {
        table.unmatched_header = data[-1];
    }
    if (rows.end() - data > 1 && is_total_row(rows.back())) {
        rows.pop_back();
    }
    take_rows(table, rows, data, written_header);
    if (table.rows.empty()) {
        throw InputError(table.source + ": found no row of numbers below the header");
    }
    drop_empty_leading_columns(table);
    table.decimal_mark = evident_decimal_mark(table.rows);
    return table;
}

Table read_table(const std::filesystem::path& path) {
    return parse_table(read_text_file(path, kMaxTableBytes), path.string());
}

}  // namespace bench4xpu

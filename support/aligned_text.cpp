#include "support/aligned_text.hpp"

#include <algorithm>

#include "support/strings.hpp"

namespace bench4xpu {
namespace {

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

std::string_view written_line(std::string_view text, const TableRow& row) {
    for (std::size_t line = 1; line < row.line; ++line) {
        take_line(text);
    }
    return take_line(text);
}

/// Where each stretch of a rule ends, but the last. Empty for any other line.
std::vector<std::size_t> gaps_in_rule(std::string_view line) {
    std::vector<std::size_t> gaps;
    if (line.find_first_not_of("-= ") == std::string_view::npos) {
        const std::size_t last = line.find_last_not_of(' ');
        for (std::size_t at = 1; at < line.size() && at < last; ++at) {
            if (line[at] == ' ' && line[at - 1] != ' ') {
                gaps.push_back(at);
            }
        }
    }
    return gaps;
}

}  // namespace

std::optional<std::string> cut_along_rule(std::string_view text) {
    constexpr std::size_t kLatestRule = 1U << 16U;
    std::string_view head = text.substr(0, kLatestRule);
    std::vector<std::size_t> gaps;
    std::size_t titles = 0;  // where the line above the rule starts
    while (!head.empty()) {
        const std::string_view line = take_line(head);
        if (gaps = gaps_in_rule(line); !gaps.empty()) {
            break;
        }
        titles = line.data() - text.data();
    }
    if (gaps.empty()) {
        return std::nullopt;
    }
    std::string cut(text.substr(0, titles));
    bool has_blank_cell = false;
    for (text.remove_prefix(titles); !text.empty(); cut += '\n') {
        std::string line(take_line(text));
        for (std::size_t i = 0; i < gaps.size() && gaps[i] < line.size(); ++i) {
            if (line[gaps[i]] != ' ') {
                return std::nullopt;
            }
            const std::size_t start = i == 0 ? 0 : gaps[i - 1] + 1;
            has_blank_cell |= trim(std::string_view(line).substr(start, gaps[i] - start)).empty();
            line[gaps[i]] = '\t';
        }
        cut += line;
    }
    return has_blank_cell ? std::optional(std::move(cut)) : std::nullopt;
}

void align_titles(std::vector<TableRow>& rows, std::vector<TableRow>::iterator data,
                  std::string_view text) {
    const std::size_t columns = data->cells.size();
    const std::string_view first_row = written_line(text, *data);
    const std::size_t index_end = first_row.find(' ', first_row.find_first_not_of(' '));
    const auto clears_index = [&](const TableRow& row) {
        return written_line(text, row).find_first_not_of(' ') >= index_end;
    };
    const std::vector<std::string> words = data[-1].cells;
    const bool names_index = words.size() == 1 && data - rows.begin() > 1 &&
                             !clears_index(data[-1]) && clears_index(data[-2]);
    const TableRow& header = data[names_index ? -2 : -1];
    const bool indexed = names_index || clears_index(header) || first_row.starts_with('"');

    std::vector<std::string> grouped =
        split(replace_all(std::string(written_line(text, header)), "  ", "\t"), '\t');
    std::erase(grouped, "");
    const auto fits = [&](const std::vector<std::string>& titles) {
        return titles.size() == columns || (indexed && titles.size() + 1 == columns);
    };
    std::vector<std::string> titles = header.cells;
    if (titles.size() > grouped.size() && fits(grouped) &&
        (clears_index(header) || grouped.size() == columns)) {
        titles = grouped;
    }
    if (!fits(titles) || titles.front() == "#" || (names_index && titles.size() == columns)) {
        return;
    }
    if (titles.size() < columns) {
        titles.insert(titles.begin(), names_index ? words.front() : "");
    }
    for (TableRow& row : rows) {
        row.cells = row.cells == words ? titles : row.cells;
    }
}

}  // namespace bench4xpu

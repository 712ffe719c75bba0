#include "results/import/failures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "results/import/cells.hpp"
#include "support/strings.hpp"

namespace bench4xpu {
namespace {

/// Which cells say that all went well, where the column tells that of each run: `ok` in most rows,
/// or nothing under `error`. Null for any other column.
auto* success_test(const Table& table, std::size_t column) {
    const TitleMeaning meaning = meaning_of(table, column);
    bool (*test)(std::string_view) = says_success;
    if (meaning.names_failure) {
        test = [](std::string_view cell) { return says_no(cell) || says_success(cell); };
    }
    std::size_t good = 0;
    bool measured = false;  // an error may be a norm, and a timeout a limit
    for (const TableRow& row : table.rows) {
        const std::string_view cell = row.cell(column);
        good += test(cell) ? 1 : 0;
        measured |= !test(cell) && cell != "1" &&
                    (is_number(cell) || cell.find_first_of("0123456789") == 0) &&
                    cell.find_last_of("0123456789") + 5 >= cell.size();
    }
    const bool titled = meaning.names_failure || meaning.names_status;
    const bool tells = titled ? good > 0 : 2 * good >= table.rows.size();
    return tells && !(measured && meaning.names_failure) ? test : nullptr;
}

/// A step such as `4.extern` fails with job 4 above it, whatever it says of itself.
void fail_steps(const Table& table, std::vector<std::string>& failures) {
    for (std::size_t job = 0, at = 1; at < failures.size(); ++at) {
        const std::string_view name = table.rows[at].cell(0);
        if (name.substr(0, name.find('.')) != table.rows[job].cell(0)) {
            job = at;
        } else if (failures[at].empty() && name != table.rows[job].cell(0)) {
            failures[at] = failures[job];
        }
    }
}

}  // namespace

std::vector<std::string> take_failures(const Table& table, ColumnChoice& choice) {
    std::vector<std::string> failures(table.rows.size());
    const auto marks_failures = [&](std::size_t column) {
        const std::string title = title_of(table, column);
        const auto succeeded = success_test(table, column);
        bool found = false;
        for (std::size_t i = 0; i < failures.size(); ++i) {
            const TableRow& row = table.rows[i];
            const std::string_view cell = row.cell(column);
            if (marks_failure(title, cell) || (succeeded != nullptr && !succeeded(cell))) {
                failures[i] =
                    fmt::format("line {} has {} in {}", row.line, cell.empty() ? "nothing" : cell,
                                column_name(table, column));
                found = true;
            }
        }
        return found;
    };
    for (std::size_t i = 0; i < failures.size(); ++i) {
        if (const TableRow& row = table.rows[i]; says_failure(row.comment)) {
            failures[i] = fmt::format(R"(line {} has the comment "{}")", row.line, row.comment);
        }
    }
    marks_failures(choice.values.front());
    std::erase_if(choice.others, marks_failures);
    if (choice.jobs != 0 && choice.values.front() != 0) {
        fail_steps(table, failures);
    }
    return failures;
}

}  // namespace bench4xpu

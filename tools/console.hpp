// Standard output for results, and standard error for progress and warnings. A reader that has
// gone away stops nothing: the run goes on and saves its record.
#pragma once

#include <functional>
#include <string_view>

namespace bench4xpu {

void print(std::string_view text);

/// On standard error: for what goes beside `--json`.
void print_aside(std::string_view text);

/// Whether something printed was lost for any other cause than a closed pipe, such as a full disk.
bool output_was_lost();

/// A line on standard error, after the program's name.
void complain(std::string_view message);
void warn(std::string_view message);

/// What `work` returns. If it throws, the error's own exit code, and a complaint.
int exit_code_of(const std::function<int()>& work);

/// On a terminal each one replaces the last, and any other output clears it. Elsewhere they are
/// lines, at most one a second.
void show_progress(std::string_view status);

}  // namespace bench4xpu

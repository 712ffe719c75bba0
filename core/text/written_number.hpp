// Numbers as spreadsheets write them in any locale: `1234.5`, `1,234.5`, `1.234,5`, `1 234,5`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bench4xpu {

/// The number in the form that `parse_real` reads, if `text` is one with this decimal mark.
std::optional<std::string> plain_number(std::string_view text, char decimal_mark);

}  // namespace bench4xpu

// Drivers, host names and command lines give bytes; JSON, HTML and SVG take only UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace bench4xpu {

/// `text` with U+FFFD in place of each byte that belongs to no UTF-8 character.
std::string repair_utf8(std::string_view text);

}  // namespace bench4xpu

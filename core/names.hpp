// Spelling of enumerations. An enum joins in by declaring `names(Enum)` beside itself, which
// returns its spellings in the order of its values.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace bench4xpu {

template <std::size_t Count>
using Names = std::array<std::string_view, Count>;

template <class Enum>
std::string name_of(Enum value) {
    return std::string(names(value).at(static_cast<std::size_t>(value)));
}

}  // namespace bench4xpu

// Cuts pasted tool output into `key : value` entries, whatever markup surrounds them.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace bench4xpu::dpu {

struct Entry {
    std::size_t line = 0;  ///< from 1
    /// In lower case, from the first letter on, letters and digits alone: `dpucorecount`. The end
    /// of a JSON object is an entry of its own, kObjectEnd.
    std::string key;
    std::string value;  ///< empty for a heading
    std::string text;   ///< key and value as written, without markup
};

inline constexpr std::string_view kObjectEnd = "}";

void for_each_entry(std::string_view text, const std::function<void(const Entry&)>& visit);

/// The text without the blanks, quotes and emphasis at its ends.
std::string_view unmarked(std::string_view text);

}  // namespace bench4xpu::dpu

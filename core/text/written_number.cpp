#include "core/text/written_number.hpp"

#include <algorithm>

namespace bench4xpu {
namespace {

/// Moves the digits at the start of `text` to the end of `plain`, and counts them.
std::size_t move_digits(std::string_view& text, std::string& plain) {
    const auto is_digit = [](char character) { return character >= '0' && character <= '9'; };
    const std::size_t count = std::find_if_not(text.begin(), text.end(), is_digit) - text.begin();
    plain += text.substr(0, count);
    text.remove_prefix(count);
    return count;
}

bool skip_prefix(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

void move_sign(std::string_view& text, std::string& plain) {
    if (skip_prefix(text, "-") || skip_prefix(text, "\u2212")) {
        plain += '-';
    } else {
        skip_prefix(text, "+");
    }
}

}  // namespace

std::optional<std::string> plain_number(std::string_view text, char decimal_mark) {
    std::string plain;
    move_sign(text, plain);
    const bool leading_zero = text.starts_with('0');
    std::size_t digits = move_digits(text, plain);
    if (digits >= 1 && digits <= 3 && !leading_zero) {
        const std::string_view other_mark = decimal_mark == '.' ? "," : ".";
        while (skip_prefix(text, other_mark) || skip_prefix(text, " ") || skip_prefix(text, "'")) {
            if (move_digits(text, plain) != 3) {
                return std::nullopt;
            }
        }
    }
    if (skip_prefix(text, {&decimal_mark, 1})) {
        plain += '.';
        digits += move_digits(text, plain);
    }
    if (skip_prefix(text, "e") || skip_prefix(text, "E")) {
        plain += 'e';
        move_sign(text, plain);
        if (move_digits(text, plain) == 0) {
            return std::nullopt;
        }
    }
    return digits > 0 && text.empty() ? std::optional(plain) : std::nullopt;
}

}  // namespace bench4xpu

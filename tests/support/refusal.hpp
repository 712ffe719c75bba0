// Asserts that bad input is refused, and how the message names the cause.
#pragma once

#include <string>

#include "core/errors.hpp"

namespace bench4xpu {

/// The message of the error that `action` throws; use it with HasSubstr.
template <class Expected = InputError, class Action>
std::string refusal_of(const Action& action) {
    try {
        action();
    } catch (const Expected& error) {
        return error.what();
    }
    return "nothing was thrown";
}

}  // namespace bench4xpu

// Arithmetic on counts that cannot wrap around.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/errors.hpp"

namespace bench4xpu {

constexpr std::uint64_t ceil_div(std::uint64_t count, std::uint64_t divisor) {
    return count / divisor + (count % divisor != 0 ? 1 : 0);
}

constexpr std::uint64_t round_up(std::uint64_t count, std::uint64_t multiple) {
    return ceil_div(count, multiple) * multiple;
}

/// a x b, or an InputError that says `what` is too large.
inline std::uint64_t checked_product(std::uint64_t a, std::uint64_t b, std::string_view what) {
    std::uint64_t product = 0;
    if (__builtin_mul_overflow(a, b, &product)) {
        throw InputError(std::string(what) + " overflows 64 bits (" + std::to_string(a) + " x " +
                         std::to_string(b) + ")");
    }
    return product;
}

}  // namespace bench4xpu

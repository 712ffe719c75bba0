// Ordered name-value pairs: how workloads and backends add facts to the record without knowing
// JSON.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace bench4xpu {

/// `std::monostate` is JSON's null: a fact that could not be had.
using FieldValue = std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double,
                                std::string, std::vector<std::uint64_t>, std::vector<double>>;

struct Field {
    std::string name;
    FieldValue value;

    bool operator==(const Field&) const = default;
};

using Fields = std::vector<Field>;

inline const FieldValue* find_field(const Fields& fields, std::string_view name) {
    for (const Field& field : fields) {
        if (field.name == name) {
            return &field.value;
        }
    }
    return nullptr;
}

/// The field as a number, whichever numeric type holds it.
inline std::optional<double> number_field(const Fields& fields, std::string_view name) {
    const FieldValue* value = find_field(fields, name);
    if (const auto* real = std::get_if<double>(value)) {
        return *real;
    }
    if (const auto* count = std::get_if<std::uint64_t>(value)) {
        return static_cast<double>(*count);
    }
    if (const auto* integer = std::get_if<std::int64_t>(value)) {
        return static_cast<double>(*integer);
    }
    return std::nullopt;
}

}  // namespace bench4xpu

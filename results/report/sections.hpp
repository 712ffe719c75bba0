// The parts of the page, as HTML, in the order in which they appear.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "results/report/contents.hpp"

namespace bench4xpu::report {

/// Whether the numbers can be trusted, then what each group shows, in words.
std::string conclusions_html(std::span<const NamedRecord> records, std::span<const Group> groups);

/// For each record that is a fleet's: its outliers, and the spread of its ranks.
std::string fleet_html(std::span<const NamedRecord> records);

/// For each record that is a survey: each device's rates against its ceilings.
std::string survey_html(std::span<const NamedRecord> records);

/// A group's table of peaks, its plots, and each sweep's laws and points.
std::string group_html(const Group& group);

/// Every distinct failure and warning, with the points that had it.
std::string problems_html(std::span<const Group> groups);

/// Each record's environment and devices.
std::string environment_html(std::span<const NamedRecord> records);

/// A `<dl>` of the fields.
std::string fields_html(const Fields& fields);

/// The id of a group's section.
inline std::string group_anchor(std::size_t index) {
    return "group-" + std::to_string(index);
}

}  // namespace bench4xpu::report

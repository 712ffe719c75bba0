// Each sweep's peak against the ceilings that the same record measured on the same device.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/names.hpp"
#include "results/json/writer.hpp"
#include "results/record.hpp"

namespace bench4xpu {

/// `Link` is the way between host and device, which nothing else measured can be held against.
enum class Bound { Memory, Arithmetic, Launch, Link };

constexpr Names<4> names(Bound /*unused*/) {
    return {"memory", "arithmetic", "launch", "link"};
}

struct Standing {
    std::size_t sweep = 0;
    std::optional<std::size_t> peak;  ///< none where no point is ok
    /// Memory or launch where the peak reaches half of `copy` or `launch`, and else arithmetic.
    /// None where the record lacks the ceilings to tell.
    std::optional<Bound> bound;
    /// Above 1 where caches or matrix units lift a workload past that ceiling.
    std::optional<double> share;
};

/// One for each sweep, in order.
std::vector<Standing> standings(const Record& record);

/// One table for each device.
std::string survey_text(const Record& record);

/// The standings, as an array.
void write_survey(JsonWriter& json, const Record& record);

}  // namespace bench4xpu

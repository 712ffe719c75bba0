// What a column's title, or a parameter's name, says about its numbers.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bench4xpu {

/// A rank is 0 where the title does not suggest the role; among columns the highest rank wins.
struct TitleMeaning {
    int jobs_rank = 0;
    int time_rank = 0;
    int throughput_rank = 0;
    bool names_series = false;      ///< such as `size`: numbers that tell series apart
    bool names_repetition = false;  ///< such as `run` or `date`: its values never do
    bool names_efficiency = false;  ///< falls as a time does, but is none
    std::optional<double> seconds;  ///< in one unit of its times, where it names one
    std::string rate_unit;          ///< as written in brackets; may be empty
};

TitleMeaning read_title(std::string_view written);

/// The seconds in `ms`, `usec`, `minutes` and the like.
std::optional<double> seconds_in(std::string_view unit);

}  // namespace bench4xpu

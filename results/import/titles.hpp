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
    bool names_aside = false;       ///< such as `stddev` or `max`
    bool names_failure = false;     ///< such as `timed_out` or `error`
    bool names_status = false;      ///< says how each run ended
    bool may_be_date = false;       ///< `time` may be the time of day, but `elapsed` is not
    bool may_be_minutes = false;    ///< `time_min`, which may also be a minimum
    bool unclear_unit = false;      ///< its unit has a factor that cannot be read
    bool may_be_rate = false;       ///< a time only by its last word, as `cells_s` is
    bool per_job = false;           ///< a rate such as `img/s/GPU`
    bool may_be_summed = false;     ///< a time such as `CPU time` or `core-hours`
    bool clock_in_hours = false;    ///< `4:00` is four hours
    std::optional<double> seconds;  ///< in one unit of its times, where it names one
    std::string rate_unit;          ///< as written; may be empty

    [[nodiscard]] bool names_setting() const { return names_series || jobs_rank > 0; }
    [[nodiscard]] bool is_measured() const { return time_rank + throughput_rank > 0; }
    [[nodiscard]] bool is_result() const { return is_measured() || names_aside; }
};

TitleMeaning read_title(std::string_view written);

/// Whether a cell under this title says that its row's run failed: `FAILED`, or an exit code of 1.
bool marks_failure(std::string_view title, std::string_view cell);

/// Whether a remark opens or ends with a failure, as `crashed at once` and `run failed` do.
bool says_failure(std::string_view remark);

/// `ok`, `PASS` or `COMPLETED`.
bool says_success(std::string_view cell);

/// Empty, `0`, `False` or `none`.
bool says_no(std::string_view cell);

}  // namespace bench4xpu

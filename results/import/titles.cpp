#include "results/import/titles.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "support/parse.hpp"
#include "support/strings.hpp"
#include "support/written_number.hpp"

namespace bench4xpu {
namespace {

// Vocabularies: words between spaces, in the singular.
constexpr std::string_view kWorkerWords =
    " thread core proc processor process processe rank worker node cpu gpu task concurrency users "
    "client connection parallelism vcpu kerne hilo ";
constexpr std::string_view kVagueJobWords = " n np nt p j load block ";
constexpr std::string_view kTimeWords =
    " time elapsed duration runtime wall walltime wallclock real realtime zeit laufzeit dauer temp "
    "tiempo tempo dur ";
constexpr std::string_view kThroughputWords =
    " throughput rate tput tps qps rps iops fps op flop itop bandwidth durchsatz ";
constexpr std::string_view kAmountWords = " kb mb gb tb kib mib gib byte tok token ";
constexpr std::string_view kAsideWords =
    " std stddev stdev sd deviation var variance err error ci min max minimum maximum low high "
    "efficiency ideal latency timestamp ";
constexpr std::string_view kSeriesWords = " size problem element batch byte length input series ";
constexpr std::string_view kRepetitionWords =
    " run rep repeat repetition trial sample iteration attempt seed id date timestamp note comment "
    "remark iter round epoch index idx ";
constexpr std::string_view kFailureWords =
    " fail failed failure error timeout cancelled canceled killed aborted crash crashed oom ";
constexpr std::string_view kSuccessWords =
    " ok success successful succeeded passed completed done finished converged ";
constexpr std::string_view kUnfinishedWords = " running pending preempted skipped out ";

bool has_any(const std::vector<std::string>& words, std::string_view vocabulary) {
    return std::ranges::any_of(words, [&](const auto& w) { return in_vocabulary(vocabulary, w); });
}

/// `mops` or `gflops`.
bool is_prefixed_rate(const std::string& word) {
    return word != "top" && word.find_first_of("kmgt") == 0 &&
           in_vocabulary(" op flop ", word.substr(1));
}

bool names_throughput(const std::string& word) {
    return in_vocabulary(kThroughputWords, word) || is_prefixed_rate(word);
}

/// `GiB_s` or `tok_s`. In lower case, since a capital would part `GiB` in two.
bool ends_in_amount_and_unit(const std::string& lower_title) {
    const std::vector<std::string> words = words_of(lower_title);
    return words.size() > 1 && in_vocabulary(kAmountWords, words.end()[-2]);
}

std::string_view bracketed(std::string_view title) {
    const std::size_t open = title.find_last_of("([");
    if (open == std::string_view::npos) {
        return {};
    }
    return trim(title.substr(open + 1, title.find_first_of(")]", open) - open - 1));
}

/// The word before a title's first `per` or slash, and the words after it.
struct Quotient {
    std::string over;
    std::vector<std::string> under;
};

Quotient quotient_in(std::string_view title) {
    // In `read/write time (MB/s)`, the unit's slash is the one that counts.
    const bool in_unit = bracketed(title).find('/') != std::string_view::npos;
    const std::vector<std::string> words =
        words_of(replace_all(std::string(in_unit ? bracketed(title) : title), "/", " per "));
    const auto per = std::ranges::find(words, "per");
    if (per == words.end()) {
        return {};
    }
    Quotient quotient{per == words.begin() ? "" : per[-1], {per + 1, words.end()}};
    // In `comm_per_step_ms`, the unit is the whole quotient's; in `cycles/cpu_second` it is not.
    const std::string& last = words.back();
    if (!in_unit && quotient.under.size() > 1 && words.end()[-2] != "per" && seconds_in(last) &&
        (last.size() <= 3 || seconds_in(bracketed(title)))) {
        quotient.under.pop_back();
    }
    return quotient;
}

/// `req/s` and `ops_per_sec` are rates; `Time / s` and `ns/op` are times. Simulations quote both
/// the rate `ns/day` and the time `hour/ns`.
bool is_per_time(const Quotient& quotient) {
    return std::ranges::any_of(quotient.under, [&](const std::string& under) {
        const auto under_s = seconds_in(under);
        return in_vocabulary(" day week year ", under) ||
               (under_s && seconds_in(quotient.over).value_or(0) <= *under_s &&
                !in_vocabulary(kTimeWords, quotient.over) && quotient.over != "t");
    });
}

/// What the brackets hold, or else an ending such as `MB/s`, `MB_s` or `GFLOPS`.
std::string rate_unit_of(std::string_view title) {
    if (!bracketed(title).empty()) {
        return std::string(bracketed(title));
    }
    const std::vector<std::string> parts = split(replace_all(std::string(title), " ", "_"), '_');
    const std::string& last = parts.back();
    if (parts.size() > 1 && in_vocabulary(kAmountWords, to_lower(parts.end()[-2])) &&
        seconds_in(last)) {
        return parts.end()[-2] + '/' + last;
    }
    const bool is_quotient = last.find('/') != std::string::npos && !last.starts_with('/');
    return is_quotient || is_prefixed_rate(to_lower(last)) ? last : "";
}

std::optional<double> time_unit_of(std::string_view title, const std::vector<std::string>& words) {
    if (const auto seconds = seconds_in(bracketed(title))) {
        return seconds;
    }
    // Outside brackets, a day is a date.
    if (in_vocabulary(" d day jour tage ", to_lower(bracketed(title)))) {
        return 24 * 3600;
    }
    if (words.size() > 1 && in_vocabulary(kTimeWords, words.end()[-2]) &&
        (words.back() == "days" || (words.back() == "m" && bracketed(title) == "m"))) {
        return words.back() == "m" ? 60 : 24 * 3600;
    }
    if (const auto seconds = seconds_in(quotient_in(title).over)) {
        return seconds;
    }
    for (auto word = words.rbegin(); word != words.rend(); ++word) {
        // Outside brackets `min` is the minimum, unless it follows `in`.
        const bool minimum = *word == "min" && (word + 1 == words.rend() || word[1] != "in");
        if (const auto seconds = seconds_in(*word); seconds && !minimum) {
            return seconds;
        }
    }
    return std::nullopt;
}

/// The factor in `[10^-3 s]` or `(x100 ms)`: 1 where there is none, nothing where it is unclear.
std::optional<double> unit_factor(std::string_view title) {
    std::string unit(bracketed(title));
    for (const std::string_view sign : {"\u00d7", "x", "*", " ", "{", "}"}) {
        unit = replace_all(unit, sign, "");
    }
    const std::size_t digits = unit.find_last_of("0123456789") + 1;
    if (digits > 0 && seconds_in(unit.substr(digits))) {
        const std::string factor = replace_all(unit.substr(0, digits), "10^", "1e");
        if (const auto plain = plain_number(factor, '.')) {
            return parse_real(*plain, title);
        }
    }
    const bool trails = digits == unit.size() && digits > 0 &&
                        seconds_in(unit.substr(0, unit.find_first_of("0123456789")));
    const auto holds = [&](std::string_view power) { return title.find(power) != title.npos; };
    const bool fraction =
        std::ranges::any_of(std::array{"10^-", "10^{-", "10**-", "10\u207b", "1e-"}, holds);
    return trails || (fraction && (holds("/") || digits > 0)) ? std::nullopt : std::optional(1.0);
}

}  // namespace

bool marks_failure(std::string_view title, std::string_view cell) {
    const std::vector<std::string> said = words_of(cell);
    const std::vector<std::string> asked = words_of(title);
    if (has_any(asked, " exit exitcode rc returncode ")) {
        return cell.find_first_of("123456789") != std::string_view::npos;
    }
    const bool alone = asked.size() == 1 || (asked.size() == 2 && asked[0] == "is");
    if (alone && (has_any(asked, kSuccessWords) || has_any(asked, " valid correct verified "))) {
        return cell == "0" || has_any(said, " false no fail failed ");
    }
    if (has_any(asked, " state status ")) {
        return (has_any(said, kFailureWords) && said[0] != "no") || has_any(said, kUnfinishedWords);
    }
    return in_vocabulary(kFailureWords, to_lower(cell.substr(0, cell.find_first_of(" :("))));
}

bool says_failure(std::string_view remark) {
    const std::vector<std::string> words = words_of(remark);
    return !words.empty() && !has_any(words, " no not never without bar ") &&
           has_any({words.front(), words.back()}, kFailureWords);
}

bool says_success(std::string_view cell) {
    const std::string word = to_lower(cell.substr(0, cell.find_first_of(" :(.!")));
    return word == "pass" || in_vocabulary(kSuccessWords, word);
}

bool says_no(std::string_view cell) {
    return cell.empty() || in_vocabulary(" 0 - f false n no none null na n/a nan ", to_lower(cell));
}

TitleMeaning read_title(std::string_view written) {
    // East Asian keyboards type full-width brackets.
    const std::string title =
        replace_all(replace_all(std::string(written), "\uff08", "("), "\uff09", ")");
    const std::vector<std::string> words = words_of(title);
    const auto has = [&](std::string_view vocabulary) { return has_any(words, vocabulary); };
    const auto counts = [&](std::string_view vocabulary) {
        return has(vocabulary) || std::ranges::any_of(words, [&](std::string_view word) {
                   return word.starts_with('n') &&
                          in_vocabulary(vocabulary, word.substr(word.starts_with("num") ? 3 : 1));
               });
    };
    const std::optional<double> unit = time_unit_of(title, words);
    const std::string lower = to_lower(title);
    const bool tail = lower.starts_with("p9") || lower.find("_p9") != lower.npos;
    const bool aside = (has(kAsideWords) && unit != 60.0) || tail;
    const int statistic = has(" median ") ? 2 : has(" mean avg average ") ? 1 : 0;
    const int rank = aside ? 1 : has(" cpu user sys system ") ? 2 : 3 + statistic;

    TitleMeaning meaning{.names_series = has(kSeriesWords),
                         .names_repetition = has(kRepetitionWords),
                         .names_efficiency = has(" efficiency "),
                         .names_aside = aside,
                         .seconds = unit};
    const Quotient quotient = quotient_in(title);
    const bool says_time = has(kTimeWords) || words == std::vector<std::string>{"t"};
    const bool timed = says_time || (unit && !has(" latency "));
    // `solve_s` is a time, and `cells_s` a rate.
    meaning.may_be_rate = !says_time && statistic == 0 && unit == 1.0 && words.size() > 1 &&
                          !seconds_in(bracketed(title));
    const std::string last = words.empty() ? "" : words.back();
    meaning.names_failure =
        !has(" no ") && (in_vocabulary(kFailureWords, last) || (has(" timed ") && last == "out") ||
                         (has(kFailureWords) && in_vocabulary(" message msg reason ", last)));
    meaning.names_status = has(" state status ");
    meaning.may_be_date = !unit && std::ranges::none_of(words, [](const std::string& word) {
        return in_vocabulary(kTimeWords, word) && !in_vocabulary(" time zeit temp tiempo ", word);
    });
    meaning.may_be_minutes = says_time && !unit && last == "min";
    meaning.clock_in_hours =
        (unit == 3600.0 || lower.find("h:m") != lower.npos) && lower.find(":s") == lower.npos;
    bool per_job = false;
    for (auto word = quotient.under.begin(); word != quotient.under.end(); ++word) {
        per_job |= in_vocabulary(kWorkerWords, *word + (word->ends_with('s') ? "" : "s")) &&
                   (word + 1 == quotient.under.end() || word[1] == "per");
    }
    const bool rate = (is_per_time(quotient) && !(says_time && quotient.under.size() > 1)) ||
                      (meaning.may_be_rate && ends_in_amount_and_unit(lower));
    if (rate || (std::ranges::any_of(words, names_throughput) && (!timed || meaning.may_be_rate))) {
        meaning.throughput_rank = has(" error ") ? 0 : per_job ? 1 : rank;
        meaning.rate_unit = rate_unit_of(title);
        meaning.per_job = per_job;
    } else if (has(" speedup ") || (has(" speed ") && has(" up "))) {
        meaning.throughput_rank = aside ? 0 : 1;
    } else if (timed || (statistic > 0 && words.size() == 1)) {
        meaning.time_rank = has(" ideal limit ") ? 0 : rank;
        meaning.may_be_summed = has(" cpu core user ") && !has(" wall ") && quotient.over.empty();
        const std::optional<double> factor = unit ? unit_factor(title) : 1;
        meaning.seconds = unit && factor ? *unit * *factor : unit;
        meaning.unclear_unit = !factor;
    } else if (!quotient.over.empty()) {
        meaning.jobs_rank = per_job && in_vocabulary(kWorkerWords, quotient.over) ? 2 : 0;
    } else if (!has(" id ")) {
        meaning.jobs_rank = counts(" job ")        ? 4
                            : counts(kWorkerWords) ? 3
                            : has(kVagueJobWords)  ? 1
                                                   : 0;
    }
    return meaning;
}

}  // namespace bench4xpu

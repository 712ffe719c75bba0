#include "results/analysis/compare/matching.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "results/text/field_text.hpp"
#include "results/text/sweep_labels.hpp"
#include "results/text/units.hpp"

namespace bench4xpu {
namespace {

using Traits = std::map<std::string, std::string>;

/// All that must be equal for two sweeps to be compared.
Traits traits_of(const Sweep& sweep) {
    Traits traits{{"workload", sweep.workload},
                  {"variant", sweep.variant},
                  {"para", sweep.para},
                  {"scaling", sweep.scaling},
                  {"timing", sweep.timing},
                  {"axis", sweep.axis},
                  {"emulated", sweep.device.emulated ? "yes" : "no"}};
    // Another program's rates stay in its own unit, whereas ours follows from the workload.
    if (sweep.is_imported()) {
        traits.emplace("unit", sweep.rate_unit.empty() ? "an unnamed rate" : sweep.rate_unit);
    }
    for (const Field& parameter : sweep.parameters) {
        traits.emplace(parameter.name, exact_text(parameter.value));
    }
    return traits;
}

/// Joins one side's last lone sweep with the other's, as when machines are compared.
void pair_leftovers(std::vector<SweepMatch>& matches, const std::vector<std::size_t>& alike) {
    std::vector<SweepMatch*> only_old;
    std::vector<SweepMatch*> only_new;
    for (const std::size_t index : alike) {
        SweepMatch& match = matches[index];
        if (match.old_runs.empty() != match.new_runs.empty()) {
            (match.new_runs.empty() ? only_old : only_new).push_back(&match);
        }
    }
    if (only_old.size() == 1 && only_new.size() == 1) {
        only_old.front()->new_runs.swap(only_new.front()->new_runs);
    }
}

bool is_empty(const SweepMatch& match) {
    return match.old_runs.empty() && match.new_runs.empty();
}

/// The matches that have this trait, grouped by all their others.
std::map<Traits, std::vector<std::size_t>> alike_but_for(const std::string& trait,
                                                         const std::vector<SweepMatch>& matches) {
    std::map<Traits, std::vector<std::size_t>> alike;
    for (std::size_t index = 0; index < matches.size(); ++index) {
        if (Traits traits = traits_of(matches[index].first()); traits.erase(trait) > 0) {
            alike[traits].push_back(index);
        }
    }
    return alike;
}

/// A program's new version seldom has the old one's path.
void pair_leftover_commands(std::vector<SweepMatch>& matches) {
    for (const auto& [traits, group] : alike_but_for("command", matches)) {
        pair_leftovers(matches, group);
    }
    std::erase_if(matches, is_empty);
}

/// Release 1.0.0 saved a table's `GFLOPS` with no unit, but its note quotes the column's title.
void pair_leftover_units(std::vector<SweepMatch>& matches) {
    const auto quotes_unit = [&](std::size_t saved, std::size_t other) {
        const Sweep& sweep = matches[saved].first();
        const auto follows = [&](char start) {
            const std::string ending = start + matches[other].first().rate_unit + '"';
            return sweep.notes[0].find(ending) != std::string::npos;
        };
        return sweep.rate_unit.empty() && !sweep.notes.empty() &&
               std::ranges::any_of(std::string_view("\" _"), follows);
    };
    for (const auto& [traits, group] : alike_but_for("unit", matches)) {
        if (group.size() == 2 &&
            (quotes_unit(group[0], group[1]) || quotes_unit(group[1], group[0]))) {
            pair_leftovers(matches, group);
        }
    }
    std::erase_if(matches, is_empty);
}

/// Names what sets a lone sweep apart from the closest lone one on the other side.
std::string reason_for_lone(const Sweep& sweep, std::span<const Traits> others) {
    const Traits own = traits_of(sweep);
    std::optional<std::vector<std::string>> fewest;
    for (const Traits& other : others) {
        if (other.at("workload") != sweep.workload) {
            continue;
        }
        Traits both = own;
        both.insert(other.begin(), other.end());
        std::vector<std::string> differences;
        for (const auto& [name, ignored] : both) {
            const auto in = [key = name](const Traits& t) {
                return t.contains(key) ? t.at(key) : "none";
            };
            if (in(own) != in(other)) {
                differences.push_back(
                    fmt::format("{} ({} here, {} there)", name, in(own), in(other)));
            }
        }
        if (!fewest || differences.size() < fewest->size()) {
            fewest = std::move(differences);
        }
    }
    if (!fewest) {
        return "the other side has no such sweep";
    }
    return fewest->empty() ? "the other side ran it on other devices"
                           : fmt::format("the closest sweep on the other side differs in {}",
                                         fmt::join(*fewest, ", "));
}

void describe_matches(std::vector<SweepMatch>& matches) {
    constexpr std::size_t kMostCandidates = 32;
    SweepList sweeps;
    std::array<std::vector<Traits>, 2> lone;
    for (const SweepMatch& match : matches) {
        const Sweep& sweep = sweeps.emplace_back(match.first());
        std::vector<Traits>& side = lone.at(match.old_runs.empty() ? 1 : 0);
        if ((match.old_runs.empty() || match.new_runs.empty()) && side.size() < kMostCandidates) {
            side.push_back(traits_of(sweep));
        }
    }
    const std::vector<std::string> labels = sweep_labels(sweeps);
    for (std::size_t i = 0; i < matches.size(); ++i) {
        SweepMatch& match = matches[i];
        match.label = labels[i];
        if (match.old_runs.empty() || match.new_runs.empty()) {
            match.lone_reason =
                reason_for_lone(match.first(), lone.at(match.old_runs.empty() ? 0 : 1));
        }
    }
}

/// A recorded command, less the options that say only where its results go and how they are shown.
std::string measuring_words(const std::string& command) {
    std::vector<std::string> words(1);
    bool quoted = false;
    for (const char letter : command) {
        if (letter == ' ' && !quoted) {
            words.emplace_back();
        } else {
            // The quote in `'\''` is a letter of the word.
            quoted ^= letter == '\'' && (quoted || !words.back().ends_with('\\'));
            words.back() += letter;
        }
    }
    std::vector<std::string> kept;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string_view word =
            std::string_view(words[i]).substr(words[i].starts_with('\'') ? 1 : 0);
        const std::string_view name = word.substr(0, word.find('='));
        if (name == "--out" || name == "--format") {
            i += name == word ? 1 : 0;
        } else if (word != "--json" && word != "--verbose" && word != "--resume") {
            kept.push_back(words[i]);
        }
    }
    return fmt::format("{}", fmt::join(kept, " "));
}

/// The values that each fact takes on either side.
class FactSheet {
public:
    void add(std::size_t side, const std::string& prefix, const Fields& fields) {
        for (const Field& field : fields) {
            // The load always differs; where it mattered, the points say that they were busy.
            if (field.name != "date" && field.name != "request_digest" && field.name != "load") {
                const std::string text = format_value(field.value);
                m_values[prefix + field.name].at(side).insert(
                    field.name == "command" ? measuring_words(text) : text);
            }
        }
    }

    void add(std::size_t side, const std::string& prefix, const DeviceInfo& device) {
        add(side, prefix,
            Fields{{"id", device.id},
                   {"name", device.name},
                   {"driver", device.driver},
                   {"compute_units", device.compute_units},
                   {"memory_bytes", device.memory_bytes}});
        add(side, prefix, device.details);
    }

    [[nodiscard]] std::vector<Difference> differences() const {
        const auto text = [](const std::set<std::string>& values) {
            return values.empty() ? "none" : fmt::format("{}", fmt::join(values, " | "));
        };
        std::vector<Difference> found;
        for (const auto& [name, sides] : m_values) {
            if (sides[0] != sides[1]) {
                found.push_back({name, text(sides[0]), text(sides[1])});
            }
        }
        return found;
    }

private:
    std::map<std::string, std::array<std::set<std::string>, 2>> m_values;
};

}  // namespace

std::vector<SweepMatch> match_sweeps(std::span<const Record> old_runs,
                                     std::span<const Record> new_runs) {
    std::vector<SweepMatch> matches;
    std::map<Traits, std::vector<std::size_t>> alike;
    std::map<std::pair<const void*, std::string>, std::size_t> on_device;
    for (const auto& [records, side] :
         {std::pair{old_runs, &SweepMatch::old_runs}, {new_runs, &SweepMatch::new_runs}}) {
        for (const Record& record : records) {
            for (const Sweep& sweep : record.sweeps) {
                std::vector<std::size_t>& group = alike[traits_of(sweep)];
                const std::string owner = sweep.origin ? sweep.origin->text() : "";
                const auto [entry, is_new] =
                    on_device.try_emplace({&group, sweep.device.id + owner}, matches.size());
                if (is_new) {
                    group.push_back(matches.size());
                    matches.emplace_back();
                }
                (matches[entry->second].*side).push_back(&sweep);
            }
        }
    }
    for (const auto& [traits, group] : alike) {
        pair_leftovers(matches, group);
    }
    std::erase_if(matches, is_empty);
    pair_leftover_commands(matches);
    pair_leftover_units(matches);
    describe_matches(matches);
    return matches;
}

bool sizes_keep_apart(std::span<const SweepMatch> matches) {
    std::map<Traits, std::array<std::set<Traits>, 2>> lone;  // by all but the size, then by side
    for (const SweepMatch& match : matches) {
        if (!match.lone_reason.empty()) {
            const Traits traits = traits_of(match.first());
            Traits sizeless = traits;
            for (const std::string_view name : kSizeParameters) {
                sizeless.erase(std::string(name));
            }
            lone[sizeless].at(match.old_runs.empty() ? 1 : 0).insert(traits);
        }
    }
    return std::ranges::any_of(lone, [](const auto& kind) {
        const auto& [before, after] = kind.second;
        return !before.empty() && !after.empty() && before != after;
    });
}

std::vector<Difference> environment_differences(std::span<const Record> old_runs,
                                                std::span<const Record> new_runs,
                                                std::span<const SweepMatch> matches) {
    FactSheet facts;
    for (const std::size_t side : {0, 1}) {
        for (const Record& record : side == 0 ? old_runs : new_runs) {
            facts.add(side, "", record.environment);
        }
        for (const SweepMatch& match : matches) {
            if (match.lone_reason.empty()) {
                const std::string& id = match.first().device.id;
                for (const Sweep* sweep : side == 0 ? match.old_runs : match.new_runs) {
                    facts.add(side, (id.empty() ? "device" : id) + ' ', sweep->device);
                }
            }
        }
    }
    return facts.differences();
}

}  // namespace bench4xpu

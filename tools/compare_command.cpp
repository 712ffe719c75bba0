// `bench4xpu compare`.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/errors.hpp"
#include "results/analysis/compare/comparison.hpp"
#include "results/import/import.hpp"
#include "results/record/formats.hpp"
#include "support/parse.hpp"
#include "support/text_file.hpp"
#include "tools/command.hpp"
#include "tools/console.hpp"

namespace bench4xpu {
namespace {

std::vector<std::filesystem::path> records_in_folder(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> paths;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        const std::string name = entry.path().filename().string();
        if (name.ends_with(".json") && !name.starts_with('.') &&
            !name.ends_with(suffix_of(Format::Gbench)) &&
            !name.ends_with(suffix_of(Format::Trace))) {
            paths.push_back(entry.path());
        }
    }
    if (paths.empty()) {
        throw InputError(fmt::format("{}: {}", folder.string(),
                                     error ? error.message() : "the folder holds no .json record"));
    }
    std::ranges::sort(paths);
    return paths;
}

/// `list` is a file, a folder, or several of them between commas. `readings` gets what was
/// taken from each file of another program.
void add_runs(const std::string& list, std::vector<Record>& runs,
              std::vector<std::string>& readings) {
    std::error_code ignored;
    for (const std::string& name : split_paths(list)) {
        for (const std::filesystem::path& path : std::filesystem::is_directory(name, ignored)
                                                     ? records_in_folder(name)
                                                     : std::vector<std::filesystem::path>{name}) {
            // Points are compared one by one, so how the work grew does not matter.
            Record record = import_record(path, {.weak = false});
            // Counted twice, a run would pass for proof that runs do not drift.
            if (std::ranges::count(runs, record) > 0) {
                warn(path.string() + " repeats another run on its side and is left out");
            } else {
                if (!record.sweeps.empty() && record.sweeps[0].is_imported() &&
                    !record.sweeps[0].notes.empty()) {
                    readings.push_back(path.string() + ": " + record.sweeps[0].notes[0]);
                }
                runs.push_back(std::move(record));
            }
        }
    }
}

double threshold_fraction(const std::string& text) {
    const bool has_sign = text.ends_with('%');
    const double percent = parse_real(
        trim(std::string_view(text).substr(0, text.size() - (has_sign ? 1 : 0))), "--threshold");
    if (percent < 0) {
        throw InputError("--threshold cannot be negative");
    }
    if (!has_sign && percent > 0 && percent < 1) {
        throw InputError(
            fmt::format("--threshold {0} could be a fraction or a percentage: write {1:g}% or {0}%",
                        text, 100 * percent));
    }
    return percent / 100;
}

int compare_files(const CommandLine& line) {
    const double threshold = threshold_fraction(line.get("threshold").value_or("5%"));
    std::vector<std::string> sides = line.operands;
    if (const auto old_list = line.get("old")) {
        sides.insert(sides.begin(), *old_list);
    }
    if (const auto new_list = line.get("new")) {
        sides.push_back(*new_list);
    }
    if (sides.size() != 2) {
        throw InputError(
            "`compare` takes two sides, OLD and NEW. For several runs on a side, name "
            "their folder or join them with commas: a1.json,a2.json b1.json,b2.json");
    }
    std::vector<Record> old_runs;
    std::vector<Record> new_runs;
    std::vector<std::string> readings;
    add_runs(sides[0], old_runs, readings);
    add_runs(sides[1], new_runs, readings);
    Comparison comparison = compare_records(old_runs, new_runs, threshold);
    comparison.notes.insert(comparison.notes.begin(), readings.begin(), readings.end());
    comparison.strict = line.has("strict");
    print(line.has("json") ? comparison_json(comparison) : comparison_text(comparison));
    if (comparison.sweeps.empty() && !comparison.failed()) {
        throw InputError(fmt::format("{} and {} have no ok point in common", sides[0], sides[1]));
    }
    return comparison.failed() ? kExitRegression : kExitDone;
}

}  // namespace

Command compare_command() {
    return {
        .name = "compare",
        .operands = "OLD NEW",
        .summary = "Say what got faster or slower, and exit with 4 on a regression.",
        .flags =
            {{"threshold", "PERCENT", "the least change in time that counts (5%)"},
             {"strict", "",
              "also exit with 4 for a missing, unsupported or unclear point, or an unfinished run"},
             {"old", "FILE", "a run of the old side, in place of OLD; may be repeated", true},
             {"new", "FILE", "a run of the new side, in place of NEW; may be repeated", true}},
        .examples = {"compare before.json after.json",
                     "compare a1.json,a2.json,a3.json b1.json,b2.json,b3.json",
                     "compare last-week/ today/ --threshold 2%"},
        .run = compare_files};
}

}  // namespace bench4xpu

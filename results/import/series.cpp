#include "results/import/series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "results/import/cells.hpp"
#include "results/import/titles.hpp"
#include "support/written_number.hpp"

namespace bench4xpu {
namespace {

using Labels = std::vector<std::string>;

/// The label itself, then with each choice of its first few job counts replaced, then with each
/// later one alone. Those that follow a digit, as in `sleep 0.04`, come last.
Labels possible_patterns(const CountedLabel& label) {
    constexpr std::size_t kMostCombined = 6;
    constexpr std::size_t kMostPlaces = 32;
    constexpr std::size_t kLongestCommand = 2000;
    const auto& [text, jobs] = label;
    if (jobs.empty() || text.size() > kLongestCommand) {
        return {text};
    }
    std::vector<std::size_t> places;
    for (std::size_t at = text.find(jobs); at != std::string::npos; at = text.find(jobs, at + 1)) {
        places.push_back(at);
    }
    std::stable_partition(places.begin(), places.end(), [&](std::size_t at) {
        return at == 0 || std::isdigit(static_cast<unsigned char>(label.text[at - 1])) == 0;
    });
    std::vector<std::set<std::size_t>> choices(1);
    for (std::size_t i = 0; i < std::min(places.size(), kMostPlaces); ++i) {
        for (std::size_t k = 0, count = i < kMostCombined ? choices.size() : 1; k < count; ++k) {
            choices.push_back(choices[k]);
            choices.back().insert(places[i]);
        }
    }
    Labels patterns;
    for (const std::set<std::size_t>& choice : choices) {
        std::string& pattern = patterns.emplace_back();
        std::size_t done = 0;
        for (const std::size_t at : choice) {
            if (at >= done) {
                pattern.append(text, done, at - done) += "{jobs}";
                done = at + jobs.size();
            }
        }
        pattern.append(text, done);
    }
    return patterns;
}

/// A spreadsheet writes a merged cell in its first row only, and so never twice running.
Labels column_labels(const Table& table, std::size_t column, std::size_t jobs, bool numeric) {
    const auto repeats = [&](const TableRow& row, const TableRow& next) {
        return !row.cell(column).empty() && row.cell(column) == next.cell(column);
    };
    const bool merged = !table.rows.front().cell(column).empty() &&
                        std::ranges::adjacent_find(table.rows, repeats) == table.rows.end();
    std::vector<CountedLabel> labels;
    for (const TableRow& row : table.rows) {
        labels.push_back({merged && row.cell(column).empty() ? labels.back().text
                                                             : std::string(row.cell(column)),
                          std::string(numeric ? "" : row.cell(jobs))});
    }
    return label_patterns(labels);
}

/// How labels cut a table's job counts.
struct Coverage {
    Coverage(const Table& table, std::size_t jobs, const Labels& labels) {
        std::set<std::string_view> all;
        for (std::size_t row = 0; row < labels.size(); ++row) {
            jobs_of[labels[row]].insert(table.rows[row].cell(jobs));
            all.insert(table.rows[row].cell(jobs));
        }
        for (const auto& [label, counts] : jobs_of) {
            points += counts.size();
            sweeps += counts.size() > 1 ? 1 : 0;
        }
        overlaps = points > all.size();
    }

    std::map<std::string_view, std::set<std::string_view>> jobs_of;
    std::size_t points = 0;
    std::size_t sweeps = 0;  ///< labels with several job counts
    bool overlaps = false;   ///< some job count has several labels
};

bool is_switch(const Coverage& coverage) {
    return coverage.jobs_of.size() == 2 && coverage.jobs_of.contains("0") &&
           coverage.jobs_of.contains("1");
}

/// 1, 2, 3 or 0, 1, 2, as repetitions are numbered.
bool counts_up(const Coverage& coverage) {
    const std::size_t first = coverage.jobs_of.contains("0") ? 0 : 1;
    for (std::size_t i = 0; i < coverage.jobs_of.size(); ++i) {
        if (!coverage.jobs_of.contains(std::to_string(first + i))) {
            return false;
        }
    }
    return true;
}

/// Whether each label's times are mostly within a factor of 1.5 of the first at the same jobs, as
/// those of repetitions are.
bool times_agree(const Table& table, const ColumnChoice& choice, const Labels& series,
                 const Labels& labels) {
    std::map<std::pair<std::string_view, std::string_view>, double> firsts;
    std::map<std::string_view, std::vector<double>> ratios;
    for (std::size_t at = 0; at < labels.size(); ++at) {
        const TableRow& row = table.rows[at];
        if (const auto time = row_time(table, row, choice)) {
            const double first =
                firsts.try_emplace({series[at], row.cell(choice.jobs)}, *time).first->second;
            ratios[labels[at]].push_back(*time / first);
        }
    }
    return std::ranges::all_of(ratios, [](const auto& label) {
        return std::abs(std::log(median(label.second))) < std::log(1.5);
    });
}

/// Equal numbers can be chance, so they need more evidence than words, unless their title helps.
bool tells_series_apart(const Coverage& coverage, const TitleMeaning& meaning, bool numeric,
                        const std::function<bool()>& repeats_itself) {
    if (meaning.names_repetition) {
        return false;
    }
    if (!coverage.overlaps) {
        // Each label has a sweep of its own, though one may be a baseline such as `serial`.
        const std::size_t labels = coverage.jobs_of.size();
        const bool setting = !meaning.is_result() && (meaning.names_series || is_switch(coverage));
        return coverage.sweeps > 1 && !coverage.jobs_of.contains("") &&
               (numeric ? setting && coverage.sweeps == labels && coverage.points >= 3 * labels
                        : coverage.sweeps + 1 >= labels);
    }
    if (!numeric) {
        return coverage.sweeps > 0;
    }
    if (meaning.names_setting()) {
        return coverage.points >= 2 * coverage.jobs_of.size();
    }
    return !meaning.is_result() && coverage.sweeps == coverage.jobs_of.size() &&
           (is_switch(coverage) || !counts_up(coverage) || !repeats_itself());
}

void append_labels(Labels& names, const Labels& labels, std::string_view prefix) {
    for (std::size_t row = 0; row < names.size(); ++row) {
        names[row] += fmt::format("{}{}{}", names[row].empty() ? "" : " ", prefix, labels[row]);
    }
}

using Block = std::vector<TableBlock>::const_iterator;

/// Whether it has several job counts.
bool is_sweep(const Table& table, std::size_t jobs, Block block) {
    const auto first_row = [&](Block of) {
        return of == table.blocks.end()
                   ? table.rows.end()
                   : std::ranges::lower_bound(table.rows, of->line, {}, &TableRow::line);
    };
    const auto first = first_row(block);
    return std::any_of(first, first_row(block + 1),
                       [&](const TableRow& row) { return row.cell(jobs) != first->cell(jobs); });
}

/// Whether the block that opens with this row is a sweep apart from the block before, whatever its
/// job counts: each has a heading of its own, or the time leaps up and then falls again.
bool stands_apart(const Table& table, const ColumnChoice& choice, Block block,
                  const TableRow& row) {
    if (block == table.blocks.begin() || !is_sweep(table, choice.jobs, block - 1) ||
        !is_sweep(table, choice.jobs, block)) {
        return false;
    }
    const std::string& heading_before = block[-1].heading;
    if (!heading_before.empty() && !block->heading.empty() && heading_before != block->heading) {
        return true;
    }
    const TableRow& before = *(&row - 1);  // both exist, as each block has two rows or more
    const TableRow& after = *(&row + 1);
    const auto time = [&](const TableRow& of) { return row_time(table, of, choice).value_or(NAN); };
    return cell_quantity(table, row, choice.jobs) > cell_quantity(table, before, choice.jobs) &&
           time(row) > 1.5 * time(before) && time(after) < time(row);
}

/// A gap or a comment starts a new series where the job counts start again, or it stands apart.
Labels block_labels(const Table& table, const ColumnChoice& choice) {
    const std::size_t jobs = choice.jobs;
    Labels labels;
    std::set<std::string_view> seen;
    std::set<std::string> used;
    auto next = table.blocks.begin();
    for (const TableRow& row : table.rows) {
        const bool opens = next != table.blocks.end() && next->line == row.line;
        const bool again = opens && seen.size() > 1 && seen.contains(row.cell(jobs)) &&
                           row.cell(jobs) != (&row - 1)->cell(jobs);
        if (labels.empty() || again || (opens && stands_apart(table, choice, next, row))) {
            const bool named = opens && !next->heading.empty() && used.insert(next->heading).second;
            labels.push_back(named ? next->heading : fmt::format("from line {}", row.line));
            seen.clear();
        } else {
            labels.push_back(labels.back());
        }
        seen.insert(row.cell(jobs));
        next += opens ? 1 : 0;
    }
    return labels;
}

/// Where a sweep's rows are run through again with no gap between, the line at which each pass
/// starts. Empty for any other table.
Labels pass_labels(const Table& table, std::size_t jobs, const Labels& series) {
    const auto place = [&](std::size_t at) {
        return std::pair<std::string_view, std::string_view>(series[at], table.rows[at].cell(jobs));
    };
    std::size_t length = 1;
    while (length < series.size() && place(length) != place(0)) {
        ++length;
    }
    if (length == 1 || series.size() % length != 0) {
        return {};
    }
    Labels labels;
    for (std::size_t at = 0; at < series.size(); ++at) {
        if (place(at) != place(at % length)) {
            return {};
        }
        labels.push_back(fmt::format("from line {}", table.rows[at - at % length].line));
    }
    return labels;
}

}  // namespace

std::vector<std::string> label_patterns(const std::vector<CountedLabel>& labels) {
    constexpr std::size_t kMostCommands = 5000;  // more are ids or dates
    std::map<CountedLabel, std::string> best;
    for (const CountedLabel& label : labels) {
        best.try_emplace(label, label.text);
    }
    if (best.size() <= kMostCommands) {
        std::map<std::string, std::set<std::string_view>> jobs_of;
        for (const auto& [label, pattern] : best) {
            for (std::string& possible : possible_patterns(label)) {
                jobs_of[std::move(possible)].insert(label.jobs);
            }
        }
        for (auto& [label, pattern] : best) {
            pattern = std::ranges::max(possible_patterns(label), {},
                                       [&](const auto& one) { return jobs_of[one].size(); });
        }
    }
    Labels chosen;
    for (const CountedLabel& label : labels) {
        chosen.push_back(best[label]);
    }
    return chosen;
}

Series find_series(const Table& table, const ColumnChoice& choice) {
    Series series{.names = Labels(table.rows.size())};
    const auto add = [&](const Labels& labels, const std::string& title, bool only_if_needed) {
        Labels names = series.names;
        append_labels(names, labels, title.empty() ? "" : title + '=');
        const auto parts_rows = [&] {
            const Coverage before(table, choice.jobs, series.names);
            const Coverage after(table, choice.jobs, names);
            return after.points > before.points || (after.jobs_of.size() > before.jobs_of.size() &&
                                                    !Coverage(table, choice.jobs, labels).overlaps);
        };
        const bool taken = !only_if_needed || parts_rows();
        series.names = taken ? names : series.names;
        return taken;
    };
    // Numbers of unknown meaning, and then blocks, count only for rows that would still be pooled.
    for (const bool unknown : {false, true}) {
        for (const std::size_t column : choice.series.value_or(choice.others)) {
            const std::string title = title_of(table, column);
            const TitleMeaning meaning = read_title(title);
            const bool numeric = holds_quantities(table, column) ||
                                 written_duration_s(table.rows.front().cell(column));
            if (unknown != (!choice.series && numeric && !meaning.names_setting())) {
                continue;
            }
            const Labels labels = column_labels(table, column, choice.jobs, numeric);
            const auto agree = [&] { return times_agree(table, choice, series.names, labels); };
            if ((choice.series ||
                 tells_series_apart({table, choice.jobs, labels}, meaning, numeric, agree)) &&
                add(labels, title, unknown)) {
                series.columns.push_back(column);
            }
        }
    }
    series.by_block = !choice.series && add(block_labels(table, choice), "", true);
    const auto numbers_runs = [&](std::size_t column) {
        return meaning_of(table, column).names_repetition && column_varies(table, column);
    };
    if (!choice.series && std::ranges::none_of(choice.others, numbers_runs)) {
        const Labels passes = pass_labels(table, choice.jobs, series.names);
        if (!passes.empty() && !times_agree(table, choice, series.names, passes)) {
            series.by_block = add(passes, "", true);
        }
    }
    return series;
}

}  // namespace bench4xpu

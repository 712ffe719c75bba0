#include "plan/charm/design_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/errors.hpp"

namespace bench4xpu::charm {
namespace {

constexpr std::int64_t kMostCoresAlongN = 8;
constexpr std::int64_t kMostBlocks = 15;

}  // namespace

bool DesignSpace::CoreArray::within(const Budget& budget) const {
    return (cores.m - 1) * cores.k * cores.n <= budget.resources.cores &&
           needs.cores <= budget.most_cores && needs.input_ports <= budget.resources.input_ports &&
           needs.output_ports <= budget.resources.output_ports;
}

DesignSpace::DesignSpace(CostModel costs, bool packed, std::int64_t most_k, const Resources& widest)
    : m_costs(std::move(costs)), m_packed(packed) {
    for (std::int64_t n = 1; n <= kMostCoresAlongN; ++n) {
        for (std::int64_t k = 1; k <= most_k; ++k) {
            for (std::int64_t m = 1; m <= widest.cores / (k * n) + 1; ++m) {
                const auto needs = m_costs.array_needs({m, k, n}, packed);
                CoreArray array{{m, k, n}, needs.value_or(Resources{}), size()};
                if (needs && array.within({widest})) {
                    add_candidates(array.cores, widest);
                    array.last_candidate = size();
                    m_arrays.push_back(array);
                }
            }
        }
    }
    m_cycles_before.emplace_back(size(), 0.0);
}

void DesignSpace::add_candidates(const Extents& cores, const Resources& widest) {
    // More blocks never need less memory, so each loop ends at the first count that does not fit.
    const auto fits = [&](const Extents& blocks) {
        return std::max({blocks.m, blocks.k, blocks.n}) <= kMostBlocks &&
               place_buffers(m_costs.buffer_needs({cores, blocks, m_packed}), widest);
    };
    for (std::int64_t m = 1; fits({m, 1, 1}); ++m) {
        for (std::int64_t k = 1; fits({m, k, 1}); ++k) {
            for (std::int64_t n = 1; fits({m, k, n}); ++n) {
                m_candidates.push_back({m, k, n});
            }
        }
    }
    if (size() > kMaxDesigns) {
        throw InputError(fmt::format(
            "this board allows more than {} designs, the most that are searched; give it less BRAM "
            "and URAM, or fewer ports",
            kMaxDesigns));
    }
}

/// The array's next candidate that might fit where `blocks` does not.
std::size_t DesignSpace::after_larger(const CoreArray& array, const Extents& blocks) const {
    if (blocks.k == 1 && blocks.n == 1) {
        return array.last_candidate;
    }
    const Extents next = blocks.n > 1 ? Extents{blocks.m, blocks.k + 1} : Extents{blocks.m + 1};
    const auto start = m_candidates.begin();
    return std::lower_bound(start + array.first_candidate, start + array.last_candidate, next) -
           start;
}

double DesignSpace::add_group(std::span<const Layer> layers) {
    std::vector<double> sums = m_cycles_before.back();
    double fewest = HUGE_VAL;
    for (const CoreArray& array : m_arrays) {
        for (std::size_t index = array.first_candidate; index < array.last_candidate; ++index) {
            const Pipeline pipeline =
                m_costs.pipeline({array.cores, m_candidates[index], m_packed});
            double cycles = 0;
            for (const Layer& layer : layers) {
                cycles += pipeline.cycles(layer);
            }
            sums[index] += cycles;
            fewest = std::min(fewest, cycles);
        }
    }
    m_cycles_before.push_back(std::move(sums));
    return fewest;
}

const DesignSpace::Ranking& DesignSpace::ranking(std::size_t first, std::size_t last) {
    Ranking& ranking = m_rankings[{first, last}];
    if (ranking.empty()) {
        const std::vector<double>& before = m_cycles_before.at(first);
        const std::vector<double>& after = m_cycles_before.at(last);
        for (const CoreArray& array : m_arrays) {
            double fewest = HUGE_VAL;
            for (std::size_t index = array.first_candidate; index < array.last_candidate; ++index) {
                fewest = std::min(fewest, after[index] - before[index]);
            }
            ranking.emplace_back(fewest, ranking.size());
        }
        std::sort(ranking.begin(), ranking.end());
    }
    return ranking;
}

std::optional<Choice> DesignSpace::search(std::size_t first, std::size_t last, const Budget& budget,
                                          double most_cycles) {
    const std::vector<double>& before = m_cycles_before.at(first);
    const std::vector<double>& after = m_cycles_before.at(last);
    std::optional<Choice> best;
    std::pair to_beat(most_cycles, SIZE_MAX);
    for (const auto& [fewest, position] : ranking(first, last)) {
        if (fewest > to_beat.first) {
            break;
        }
        const CoreArray& array = m_arrays[position];
        const std::size_t end = array.within(budget) ? array.last_candidate : 0;
        for (std::size_t index = array.first_candidate; index < end; ++index) {
            const std::pair rank(after[index] - before[index], index);
            const Design design{array.cores, m_candidates[index], m_packed};
            // A slow design is still tried where its failure would rule out the rest of the array.
            if (rank >= to_beat && design.blocks.k * design.blocks.n > 1) {
                continue;
            }
            const auto place = place_buffers(m_costs.buffer_needs(design), budget.resources);
            if (!place) {
                index = after_larger(array, design.blocks) - 1;
            } else if (rank < to_beat) {
                best = {design, *place,
                        array.needs + Resources{.bram = place->bram, .uram = place->uram},
                        rank.first};
                to_beat = rank;
            }
        }
    }
    return best;
}

}  // namespace bench4xpu::charm

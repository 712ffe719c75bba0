// CHARM's design search (CDSE). A layer's cycles on a design do not depend on the budget, so they
// are summed once for all designs, and each of a partition's many searches scans only
// the arrays of cores that could beat its best.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "plan/charm/design.hpp"

namespace bench4xpu::charm {

inline constexpr std::size_t kMaxDesigns = 1'000'000;

struct Budget {
    /// CHARM lets an array grow one row of cores past `resources.cores`, so that is no hard limit.
    Resources resources;
    std::int64_t most_cores = INT64_MAX;
};

struct Choice {
    Design design;
    Placement placement;
    Resources used;
    double cycles = 0;
};

class DesignSpace {
public:
    /// Lists the designs that fit `widest`, with at most `most_k` cores along K. Throws an
    /// InputError past kMaxDesigns.
    DesignSpace(CostModel costs, bool packed, std::int64_t most_k, const Resources& widest);

    [[nodiscard]] std::size_t size() const { return m_candidates.size(); }

    /// Appends a group of layers, which searches take or leave as a whole. Returns the fewest
    /// cycles that any design needs for it.
    double add_group(std::span<const Layer> layers);

    /// The fastest design within the budget for groups [first, last), the first in CHARM's order on
    /// a tie. Nothing if none fits, or none needs `most_cycles` or fewer.
    [[nodiscard]] std::optional<Choice> search(std::size_t first, std::size_t last,
                                               const Budget& budget, double most_cycles);

private:
    /// An array of cores, and the candidates that differ only in its buffers.
    struct CoreArray {
        Extents cores;
        Resources needs;
        std::size_t first_candidate = 0;
        std::size_t last_candidate = 0;

        [[nodiscard]] bool within(const Budget& budget) const;
    };

    /// Each array's fewest cycles for some groups, with its position; the fastest first.
    using Ranking = std::vector<std::pair<double, std::size_t>>;

    void add_candidates(const Extents& cores, const Resources& widest);
    [[nodiscard]] std::size_t after_larger(const CoreArray& array, const Extents& blocks) const;
    const Ranking& ranking(std::size_t first, std::size_t last);

    CostModel m_costs;
    bool m_packed;
    std::vector<CoreArray> m_arrays;
    std::vector<Extents> m_candidates;  ///< their blocks, ascending within each array
    std::vector<std::vector<double>> m_cycles_before;  ///< by group, then by candidate
    std::map<std::pair<std::size_t, std::size_t>, Ranking> m_rankings;
};

}  // namespace bench4xpu::charm

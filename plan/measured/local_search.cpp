#include "plan/measured/local_search.hpp"

#include <algorithm>
#include <optional>

namespace bench4xpu {

void rebalance(const LayerTimes& times_s, Assignment& assignment) {
    constexpr int kMostRounds = 20;
    std::vector<std::size_t>& owners = assignment.owners;
    const auto time_s = [&](std::size_t position, std::optional<std::size_t> layer) {
        return layer ? times_s[assignment.lineup[position]][*layer] : 0;
    };
    std::vector<double> loads_s(assignment.lineup.size());
    const auto sum_loads = [&] {
        std::fill(loads_s.begin(), loads_s.end(), 0);
        for (std::size_t layer = 0; layer < owners.size(); ++layer) {
            loads_s[owners[layer]] += time_s(owners[layer], layer);
        }
    };
    const auto trade = [&](std::size_t layer, std::size_t to,
                           std::optional<std::size_t> in_return) {
        const std::size_t from = owners[layer];
        const double from_s = loads_s[from] - time_s(from, layer) + time_s(from, in_return);
        const double to_s = loads_s[to] + time_s(to, layer) - time_s(to, in_return);
        if (from == to || std::max(from_s, to_s) >= std::max(loads_s[from], loads_s[to]) ||
            (!in_return && std::count(owners.begin(), owners.end(), from) == 1)) {
            return false;
        }
        loads_s[from] = from_s;
        loads_s[to] = to_s;
        owners[layer] = to;
        if (in_return) {
            owners[*in_return] = from;
        }
        return true;
    };

    bool improved = true;
    for (int round = 0; improved && round < kMostRounds; ++round) {
        improved = false;
        sum_loads();
        for (std::size_t layer = 0; layer < owners.size(); ++layer) {
            for (std::size_t to = 0; to < loads_s.size(); ++to) {
                improved |= trade(layer, to, std::nullopt);
            }
            for (std::size_t other = 0; other < layer; ++other) {
                improved |= trade(layer, owners[other], other);
            }
        }
    }
    sum_loads();
    assignment.period_s = *std::max_element(loads_s.begin(), loads_s.end());
}

}  // namespace bench4xpu

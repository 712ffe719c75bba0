#include "plan/measured/lineups.hpp"

#include <algorithm>
#include <functional>
#include <string>

#include "core/errors.hpp"

namespace bench4xpu {
namespace {

void add_lineup(std::vector<Lineup>& lineups, const Lineup& lineup) {
    if (lineups.size() == kMaxLineups) {
        throw InputError("there are more than " + std::to_string(kMaxLineups) +
                         " ways to pick these accelerators; give fewer devices or job counts");
    }
    lineups.push_back(lineup);
}

}  // namespace

std::vector<Lineup> device_lineups(std::size_t devices, std::size_t count) {
    std::vector<char> chosen(devices, 0);
    std::fill_n(chosen.begin(), std::min(count, devices), 1);
    std::vector<Lineup> lineups;
    do {
        Lineup lineup;
        for (std::size_t position = 0; position < devices; ++position) {
            if (chosen[position] != 0) {
                lineup.push_back(position);
            }
        }
        add_lineup(lineups, lineup);
    } while (std::prev_permutation(chosen.begin(), chosen.end()));
    return lineups;
}

std::vector<Lineup> split_lineups(const std::vector<std::uint64_t>& sizes, std::uint64_t total,
                                  std::uint64_t step, std::size_t count) {
    std::vector<Lineup> lineups;
    Lineup lineup;
    const std::function<void(std::size_t, std::uint64_t)> extend = [&](std::size_t smallest,
                                                                       std::uint64_t left) {
        const std::size_t parts_left = count - lineup.size();
        const std::size_t end =
            std::upper_bound(sizes.begin(), sizes.end(), left / parts_left) - sizes.begin();
        for (std::size_t position = smallest; position < end; ++position) {
            lineup.push_back(position);
            if (parts_left == 1 && position + 1 == end) {
                add_lineup(lineups, lineup);
            } else if (parts_left > 1 && sizes[position] % step == 0) {
                extend(position, left - sizes[position]);
            }
            lineup.pop_back();
        }
    };
    extend(0, total);
    return lineups;
}

}  // namespace bench4xpu

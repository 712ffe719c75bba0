#include "plan/measured/assignment.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "plan/measured/lineups.hpp"

namespace bench4xpu {
namespace {

using testing::ElementsAre;

/// Whole numbers, so that sums are exact and ties are common.
LayerTimes random_layer_times(std::uint64_t seed, std::size_t kinds, std::size_t layers,
                              double unsupported_share) {
    LayerTimes times(kinds);
    for (std::size_t at = 0; at < kinds * layers; ++at) {
        const bool unsupported = std::abs(random_signed_unit(~seed, at)) < unsupported_share;
        times[at / layers].push_back(
            unsupported ? HUGE_VAL : static_cast<double>(1 + random_bits(seed, at) % 40));
    }
    return times;
}

double period_of_owners(const LayerTimes& times, const Lineup& lineup,
                        const std::vector<std::size_t>& owners, Idle idle) {
    std::vector<double> loads(lineup.size(), 0);
    for (std::size_t layer = 0; layer < owners.size(); ++layer) {
        loads[owners[layer]] += times[lineup[owners[layer]]][layer];
    }
    const auto [least, most] = std::minmax_element(loads.begin(), loads.end());
    return idle == Idle::Forbidden && *least == 0 ? HUGE_VAL : *most;
}

double brute_force_period(const LayerTimes& times, const Lineup& lineup, Idle idle) {
    double best = HUGE_VAL;
    std::vector<std::size_t> owners(times.front().size(), 0);
    for (std::size_t digit = 0; digit < owners.size();) {
        best = std::min(best, period_of_owners(times, lineup, owners, idle));
        for (digit = 0; digit < owners.size() && ++owners[digit] == lineup.size(); ++digit) {
            owners[digit] = 0;
        }
    }
    return best;
}

TEST(Assignment, EqualsBruteForce) {
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        const LayerTimes times = random_layer_times(seed, 3, 1 + seed % 7, seed % 3 == 0 ? 0.3 : 0);
        const Idle idle = seed % 2 == 0 ? Idle::Allowed : Idle::Forbidden;
        const std::vector<std::vector<Lineup>> cases{
            {{0, 1, 2}}, {{0, 0, 1}, {1, 2, 2}}, {{0, 1}, {0, 2}, {1, 1}}, {{2}}, {{0, 1, 1, 2}}};
        double expected = HUGE_VAL;
        for (const Lineup& lineup : cases[seed % 5]) {
            expected = std::min(expected, brute_force_period(times, lineup, idle));
        }
        const auto found = assign_layers(times, cases[seed % 5], idle);
        ASSERT_EQ(found.has_value(), std::isfinite(expected)) << seed;
        if (found) {
            EXPECT_EQ(found->period_s, expected) << seed;
            EXPECT_EQ(period_of_owners(times, found->lineup, found->owners, idle), expected)
                << seed;
            EXPECT_TRUE(found->optimal()) << seed;
        }
    }
}

TEST(Assignment, BeyondTheExactSizeItComesCloseToItsBound) {
    const LayerTimes times = random_layer_times(7, 6, 300, 0.05);
    const auto found = assign_layers(times, {{0, 1, 2, 3, 4, 5}}, Idle::Allowed);
    ASSERT_TRUE(found);
    EXPECT_EQ(period_of_owners(times, found->lineup, found->owners, Idle::Allowed),
              found->period_s);
    EXPECT_LE(found->lower_bound_s, found->period_s);
    EXPECT_LE(found->period_s, 1.03 * found->lower_bound_s);
}

TEST(Lineups, OfDevices) {
    EXPECT_THAT(device_lineups(3, 2), ElementsAre(Lineup{0, 1}, Lineup{0, 2}, Lineup{1, 2}));
}

TEST(Lineups, TheLastPartTakesWhatIsLeft) {
    std::vector<std::uint64_t> sizes(36);
    std::iota(sizes.begin(), sizes.end(), 1);
    EXPECT_THAT(split_lineups(sizes, 36, 8, 2), ElementsAre(Lineup{7, 27}, Lineup{15, 19}));
    EXPECT_THAT(split_lineups(sizes, 36, 8, 3), ElementsAre(Lineup{7, 7, 19}));
    EXPECT_TRUE(split_lineups(sizes, 36, 8, 5).empty());
    EXPECT_THAT(split_lineups({1, 2, 4, 8}, 8, 1, 2),
                ElementsAre(Lineup{0, 2}, Lineup{1, 2}, Lineup{2, 2}));
}

}  // namespace
}  // namespace bench4xpu

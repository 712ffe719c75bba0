// What CUDA's GEMM decides on the host, and so can be tested with no card: tiles, schedules
// and the search.
#include <gmock/gmock.h>

#include <random>
#include <set>
#include <thread>
#include <utility>

#include "backends/cuda/kernels/gemm/schedule.hpp"
#include "backends/cuda/kernels/gemm/search.hpp"

namespace bench4xpu::cuda::gemm {
namespace {

TEST(GemmDivisor, AgreesWithDivision) {
    std::mt19937 random(1);
    for (std::uint32_t trial = 0; trial < 3200; ++trial) {
        const std::uint32_t by = std::max<std::uint32_t>(random() >> trial % 32, 1);
        for (const std::uint32_t count :
             {0U, by - 1, by, UINT32_MAX / by * by - 1, UINT32_MAX, std::uint32_t(random())}) {
            ASSERT_EQ(count / Divisor(by), count / by) << count << " / " << by;
            ASSERT_EQ(count % Divisor(by), count % by) << count << " % " << by;
        }
    }
}

TEST(GemmTiling, GivesEveryTileOnce) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 200; ++trial) {
        const auto up_to = [&](std::uint32_t most) -> std::uint32_t { return 1 + random() % most; };
        const Product product{.m = up_to(7000), .n = up_to(1500), .batch = up_to(3)};
        const std::uint32_t rows = 64 * up_to(4);
        const std::uint32_t columns = 64 * up_to(4);
        const Tiling tiling(product, rows, columns);

        std::set<std::array<std::uint32_t, 3>> seen;
        for (std::uint32_t tile = 0; tile < tiling.count(); ++tile) {
            const auto [row, column, matrix] = tiling.corner(tile);
            ASSERT_TRUE(row < product.m && column < product.n && matrix < product.batch);
            ASSERT_TRUE(row % rows == 0 && column % columns == 0);
            ASSERT_TRUE(seen.insert({row, column, matrix}).second);
        }
        ASSERT_EQ(seen.size(),
                  ceil_div(product.m, rows) * ceil_div(product.n, columns) * product.batch);
    }
}

TEST(GemmTiling, RefusesMoreTilesThanItCanNumber) {
    EXPECT_THROW(Tiling({.m = 1U << 30U, .n = 1U << 30U, .batch = 1U << 30U}, 64, 64), Unsupported);
}

TEST(GemmSchedule, LeavesOutTeamsThatWouldSaveNoWave) {
    EXPECT_EQ(Schedule::options(512, 1, 132).front().teams(), 128);
    EXPECT_EQ(Schedule::options(512, 1, 7).front().teams(), 7);
    EXPECT_EQ(Schedule::options(512, 1, 1000).front().teams(), 512);
    EXPECT_EQ(Schedule::options(600, 1, 4 * 132, 132).front().teams(), 3 * 132);
    EXPECT_EQ(Schedule::options(200, 1, 4 * 132, 132).front().teams(), 200);
}

TEST(GemmSchedule, SplitsALongKOverAllTeams) {
    const Schedule schedule = Schedule::options(4, 1000, 132).at(1);
    EXPECT_EQ(schedule.name(), " split-K 33");
    EXPECT_EQ(schedule.longest_path(), 31);
}

/// Teams are walked in order, so each tile's pieces must come in the order of k and of their slots.
void expect_every_slab_once(const Schedule& schedule, std::uint32_t tiles, std::uint32_t slabs) {
    std::vector<std::uint32_t> done(tiles);
    std::vector<std::vector<std::uint32_t>> slots(schedule.split_tiles());
    for (std::uint32_t team = 0; team < schedule.teams(); ++team) {
        ASSERT_NE(schedule.piece(team, 0).slabs, 0);
        for (std::uint32_t turn = 0; schedule.piece(team, turn).slabs != 0; ++turn) {
            const Piece piece = schedule.piece(team, turn);
            ASSERT_EQ(piece.first_slab, done.at(piece.tile));
            done[piece.tile] += piece.slabs;
            ASSERT_EQ(piece.slot == Piece::kWhole, piece.tile < schedule.whole_tiles());
            if (piece.slot != Piece::kWhole) {
                slots[piece.tile - schedule.whole_tiles()].push_back(piece.slot);
            }
        }
    }
    ASSERT_THAT(done, testing::Each(slabs));
    std::uint32_t free_slot = 0;
    for (std::uint32_t tile = 0; tile < slots.size(); ++tile) {
        ASSERT_GE(schedule.first_slot(tile), free_slot);
        free_slot = schedule.first_slot(tile);
        for (const std::uint32_t slot : slots[tile]) {
            ASSERT_EQ(slot, free_slot++);
        }
        ASSERT_EQ(schedule.last_slot(tile) + 1, free_slot);
    }
    ASSERT_LE(free_slot, schedule.ranges() + schedule.split_tiles());
}

TEST(GemmSchedule, GivesEverySlabOnceAndEveryPartialSumItsOwnSlot) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 500; ++trial) {
        const std::uint32_t tiles = 1 + random() % (trial % 2 == 0 ? 300 : 10);
        const std::uint32_t slabs = 1 + random() % (trial % 3 == 0 ? 10'000'000 : 40);
        for (const Schedule& schedule : Schedule::options(tiles, slabs, 1 + random() % 140)) {
            expect_every_slab_once(schedule, tiles, slabs);
        }
        const std::uint32_t groups = 1 + random() % 40;
        for (const Schedule& schedule : Schedule::options(tiles, slabs, 3 * groups, groups)) {
            expect_every_slab_once(schedule, tiles, slabs);
        }
    }
}

/// A device whose kernels take the time that a test gives them.
class GemmSearch : public testing::Test, public Context {
protected:
    /// `times_s` are its first trials; the last repeats. A time of 0 fails to launch.
    Candidate taking(const std::string& name, const std::vector<double>& times_s,
                     double cycles = 0) {
        const auto enqueue = [this, times_s, runs = std::size_t{0}]() mutable {
            m_last_s = times_s.at(std::min(runs++, times_s.size() - 1));
            m_spent_s += m_last_s;
            if (m_last_s == 0) {
                throw DeviceError("no launch");
            }
        };
        return {name, enqueue, cycles};
    }

    std::string winner(Candidates candidates) { return fastest(std::move(candidates), *this).name; }

    double m_spent_s = 0;

private:
    std::uint64_t available_bytes() override { return 0; }
    std::unique_ptr<Buffer> allocate(std::uint64_t /*bytes*/) override { return nullptr; }
    Kernel load(const KernelName& /*name*/, Variant /*variant*/) override { return {}; }
    void flush_cache() override {}
    double time_s(const std::function<void()>& enqueue) override {
        enqueue();
        return m_last_s;
    }

    double m_last_s = 0;
};

TEST_F(GemmSearch, TrustsTheClockOverTheEstimate) {
    EXPECT_EQ(winner({taking("likely", {20e-6}, 1e5), taking("fast", {19e-6}, 1.5e5)}), "fast");
}

TEST_F(GemmSearch, KeepsItsWinnerForAShape) {
    Winners winners;
    const auto among = [&](double first_s, std::uint64_t groups) {
        return winners
            .among({taking("first", {first_s}, 2e3), taking("second", {20e-6}, 1e3)},
                   {1, 1, 1, 1, groups}, *this)
            .name;
    };
    EXPECT_EQ(among(10e-6, 1), "first");
    EXPECT_EQ(among(30e-6, 1), "first");
    EXPECT_EQ(among(30e-6, 2), "second");
}

TEST_F(GemmSearch, IsNotSwayedByOneLuckyTrial) {
    EXPECT_EQ(winner({taking("lucky", {18e-6, 21e-6}), taking("steady", {20e-6})}), "steady");
}

TEST_F(GemmSearch, ForgivesTheTimeThatLoadingTakes) {
    Candidate fast = taking("fast", {0.1, 10e-6});
    fast.enqueue = [launch = fast.enqueue, loaded = false]() mutable {
        if (!std::exchange(loaded, true)) {
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
        launch();
    };
    EXPECT_EQ(winner({taking("loaded", {20e-6}), fast}), "fast");
}

TEST_F(GemmSearch, PassesOverAKernelThatCannotBeLaunched) {
    EXPECT_EQ(winner({taking("broken", {0}), taking("sound", {20e-6})}), "sound");
    EXPECT_THROW(winner({taking("broken", {0})}), DeviceError);
    EXPECT_THROW(winner({}), Unsupported);
}

TEST_F(GemmSearch, SpendsLittleOnLongKernels) {
    EXPECT_EQ(winner({taking("slow", {9}, 2e10), taking("likely", {8}, 1e10)}), "likely");
    EXPECT_EQ(m_spent_s, 0);
    EXPECT_EQ(winner({taking("first", {8}), taking("second", {9})}), "first");
    EXPECT_LT(m_spent_s, 8 + 9);
}

}  // namespace
}  // namespace bench4xpu::cuda::gemm

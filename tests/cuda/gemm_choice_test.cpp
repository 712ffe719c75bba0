// What CUDA's GEMM decides on the host, and so can be tested with no card: tiles and the search.
#include <gmock/gmock.h>

#include <random>
#include <set>
#include <thread>
#include <utility>

#include "backends/cuda/kernels/gemm/search.hpp"
#include "backends/cuda/kernels/gemm/tiling.hpp"

namespace bench4xpu::cuda::gemm {
namespace {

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

TEST(GemmTiling, LeavesOutTeamsThatWouldSaveNoTurn) {
    const Tiling tiling({.m = 4096, .n = 4096}, 128, 256);
    EXPECT_EQ(tiling.teams_needed(132), 128);
    EXPECT_EQ(tiling.teams_needed(7), 7);
    EXPECT_EQ(tiling.teams_needed(1000), tiling.count());
}

TEST(GemmTiling, RefusesMoreTilesThanItCanNumber) {
    EXPECT_THROW(Tiling({.m = 1U << 30U, .n = 1U << 30U, .batch = 1U << 30U}, 64, 64), Unsupported);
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

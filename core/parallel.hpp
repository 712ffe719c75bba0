// Spreads host work that stays outside the clock, such as making inputs and references, over the
// cores. The pieces must be independent, so that no result depends on how many cores there are.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace bench4xpu {

/// Calls `body(begin, end)` on ranges that cover [0, count), and rethrows what it throws.
/// `item_cost_ns` need only be rough: it keeps a little work from starting any thread.
inline void parallel_ranges(std::uint64_t count, std::uint64_t item_cost_ns,
                            const std::function<void(std::uint64_t, std::uint64_t)>& body) {
    constexpr std::uint64_t kLeastRangeNs = 500'000;
    const std::uint64_t least_items = kLeastRangeNs / std::max<std::uint64_t>(item_cost_ns, 1) + 1;
    const std::uint64_t ranges = std::clamp<std::uint64_t>(
        count / least_items, 1, std::max(std::thread::hardware_concurrency(), 1U));
    const auto start = [&](std::uint64_t range) {
        return count / ranges * range + std::min(range, count % ranges);
    };
    std::vector<std::future<void>> others;
    for (std::uint64_t range = 1; range < ranges; ++range) {
        others.push_back(
            std::async(std::launch::async, std::cref(body), start(range), start(range + 1)));
    }
    body(0, start(1));
    for (std::future<void>& other : others) {
        other.get();
    }
}

}  // namespace bench4xpu

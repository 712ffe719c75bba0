#include "workloads/elements.hpp"

#include "core/random.hpp"

namespace bench4xpu {

std::vector<Range> sampled_runs(Range whole, std::uint64_t budget, std::uint64_t seed) {
    constexpr std::uint64_t kMostRuns = 64;
    budget = std::max<std::uint64_t>(budget, 2);
    if (whole.end - whole.first <= budget) {
        return {whole};
    }
    const std::uint64_t count = std::min(kMostRuns, budget);
    const std::uint64_t length = budget / count;
    std::vector<Range> runs;
    for (std::uint64_t run = 0; run < count; ++run) {
        const Range stratum = piece_of(whole, run, count);
        const std::uint64_t slack = stratum.end - stratum.first - length;
        const std::uint64_t inner = run == 0 ? 0 : random_bits(seed, run) % (slack + 1);
        const std::uint64_t first = stratum.first + (run == count - 1 ? slack : inner);
        runs.push_back({first, first + length});
    }
    return runs;
}

double coverage_of(const std::vector<Range>& runs, Range whole) {
    std::uint64_t held = 0;
    for (const Range& run : runs) {
        held += run.end - run.first;
    }
    const std::uint64_t all = whole.end - whole.first;
    return all == 0 ? 1 : static_cast<double>(held) / static_cast<double>(all);
}

}  // namespace bench4xpu

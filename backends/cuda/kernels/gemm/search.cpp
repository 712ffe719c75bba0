#include "backends/cuda/kernels/gemm/search.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <limits>
#include <thread>

namespace bench4xpu::cuda::gemm {
namespace {

constexpr double kBudgetS = 0.04;
/// Longer trials get a rest, or the card would meet its power limit and start the samples slowed.
constexpr double kHotS = 100e-6;
constexpr std::chrono::microseconds kLoading{200};
constexpr int kRounds = 7;
/// No card runs this many cycles within the budget, so a search would end at its first trial.
constexpr double kBudgetCycles = kBudgetS * 3e9;
/// Below this, latencies that the estimates leave out decide.
constexpr double kLatencyCycles = 10'000;
constexpr double kNever = std::numeric_limits<double>::infinity();

struct Contender {
    const Candidate* candidate;
    double best_s = kNever;
};

/// A kernel's first launch also loads it, which can take as long as the whole budget. That shows
/// as time on the host, and such a trial is repeated.
double try_out(const Candidate& candidate, Context& context) {
    using Clock = std::chrono::steady_clock;
    Clock::duration on_host{};
    const auto trial = [&] {
        context.flush_cache();
        return context.time_s([&] {
            const Clock::time_point start = Clock::now();
            candidate.enqueue();
            on_host = Clock::now() - start;
        });
    };
    double trial_s = trial();
    if (on_host > kLoading) {
        trial_s = trial();
    }
    if (trial_s > kHotS) {
        std::this_thread::sleep_for(std::chrono::duration<double>(std::min(2 * trial_s, kBudgetS)));
    }
    return trial_s;
}

/// Taking turns spreads the drift of the card's clock over all.
const Candidate& race(std::vector<Contender> field, Context& context) {
    double spent_s = 0;
    for (int round = 0; round < kRounds && spent_s < kBudgetS; ++round) {
        std::exception_ptr failure;
        for (auto next = field.begin(); next != field.end() && spent_s < kBudgetS; ++next) {
            try {
                const double trial_s = try_out(*next->candidate, context);
                next->best_s = std::min(next->best_s, trial_s);
                spent_s += trial_s;
            } catch (const Error&) {
                // cuBLASLt proposes clusters that a partition of scattered SMs cannot hold.
                failure = std::current_exception();
            }
        }
        std::ranges::stable_sort(field, {}, &Contender::best_s);
        if (field.front().best_s == kNever) {
            std::rethrow_exception(failure);
        }
        const double cutoff_s = round == 0 ? kNever : field.front().best_s * (1 + 0.3 / round);
        std::erase_if(field, [&](const Contender& contender) {
            return contender.best_s == kNever || contender.best_s > cutoff_s;
        });
    }
    return *field.front().candidate;
}

}  // namespace

Candidate fastest(Candidates candidates, Context& context) {
    if (candidates.empty()) {
        throw Unsupported("no kernel takes this type and shape on this card");
    }
    std::ranges::stable_sort(candidates, {}, &Candidate::rough_cycles);
    const double least_cycles = candidates.front().rough_cycles;
    if (least_cycles > kBudgetCycles) {
        return candidates.front();
    }
    std::vector<Contender> field;
    for (const Candidate& candidate : candidates) {
        if (candidate.rough_cycles < 2 * least_cycles + kLatencyCycles) {
            field.push_back({&candidate});
        }
    }
    return race(std::move(field), context);
}

}  // namespace bench4xpu::cuda::gemm

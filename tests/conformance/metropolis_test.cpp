#include <gmock/gmock.h>

#include "tests/conformance/harness.hpp"

namespace bench4xpu::conformance {
namespace {

/// For the runs that would keep a plain kernel, a CPU without vectors or an emulator busy too long.
bool sweeps_quickly(const DeviceInfo& device, Variant variant) {
    return variant == Variant::Tuned && !device.emulated &&
           (device.alu != Alu::Cpu || device.backend == "openmp");
}

// The sides give one site, part of a word, whole words, one site over, and over a vector of words.
TEST(Metropolis, EveryEvenSideGivesOneLatticeEverywhere) {
    for (const char* side : {"2", "6", "64", "66", "128", "202"}) {
        expect_same_output(
            run_everywhere(
                {"metropolis", {{"size", side}, {"iterations", "3"}, {"start", "random"}}}),
            "checksum");
    }
    expect_same_output(run_everywhere({.workload = "metropolis",
                                       .arguments = {{"size", "1094"}, {"iterations", "2"}},
                                       .applies = sweeps_quickly}),
                       "checksum");
}

TEST(Metropolis, TakesAnyCouplingFieldAndTemperature) {
    for (Arguments model : std::vector<Arguments>{{{"field", "0.3"}},
                                                  {{"field", "-5"}},
                                                  {{"coupling", "-1"}},
                                                  {{"coupling", "-0.5"}, {"field", "1"}},
                                                  {{"coupling", "0"}},
                                                  {{"temperature", "0.01"}},
                                                  {{"temperature", "1e30"}}}) {
        model.insert({{"size", "70"}, {"iterations", "3"}, {"start", "random"}});
        expect_same_output(run_everywhere({"metropolis", model, {{2, 1}, {3, 5}}}), "checksum");
    }
}

TEST(Metropolis, WeakScalingMakesTheLatticeTaller) {
    const Arguments arguments{{"size", "10"}, {"iterations", "4"}, {"start", "random"}};
    expect_same_output(run_everywhere({"metropolis", arguments, {{7, 1}}, Scaling::Weak}),
                       "checksum");
}

// Onsager's exact solution. Each bound is about four deviations of one lattice's value, and the
// lattice is wide enough to be checked on patches.
TEST(Metropolis, AgreesWithOnsager) {
    const auto settled = [](const char* temperature) {
        return run_everywhere(
            {.workload = "metropolis",
             .arguments = {{"size", "2048"}, {"iterations", "48"}, {"temperature", temperature}},
             .shapes = {{8, 64}},
             .applies = sweeps_quickly});
    };
    for (const Outcome& cold : settled("2")) {
        EXPECT_NEAR(output_of(cold, "energy"), -1.74556, 0.0035) << cold.label;
        EXPECT_NEAR(output_of(cold, "magnetization"), 0.91132, 0.002) << cold.label;
        EXPECT_THAT(cold.point.check_method, testing::HasSubstr("patches"));
    }
    for (const Outcome& warm : settled("3")) {
        EXPECT_NEAR(output_of(warm, "energy"), -0.81731, 0.004) << warm.label;
        EXPECT_NEAR(output_of(warm, "magnetization"), 0, 0.007) << warm.label;
    }
}

// Free spins in a field: M = tanh(B / T).
TEST(Metropolis, FreeSpinsFollowTheField) {
    for (const Outcome& outcome :
         run_everywhere({.workload = "metropolis",
         .arguments = {{"size", "512"}, {"iterations", "12"}, {"coupling", "0"}, {"field", "-1"}},
         .shapes = {{8, 64}},
         .applies = sweeps_quickly})) {
        EXPECT_NEAR(output_of(outcome, "magnetization"), -0.46212, 0.007) << outcome.label;
        EXPECT_EQ(output_of(outcome, "energy"), output_of(outcome, "magnetization"));
    }
}

TEST(Metropolis, ALongRunIsCheckedFromItsCheckpoint) {
    const auto outcomes = run_everywhere({.workload = "metropolis",
                                          .arguments = {{"size", "1024"}, {"iterations", "520"}},
                                          .shapes = {{8, 64}},
                                          .applies = sweeps_quickly});
    expect_same_output(outcomes, "checksum");
    for (const Outcome& outcome : outcomes) {
        EXPECT_THAT(outcome.point.check_method, testing::HasSubstr("last 32 sweeps"));
    }
}

}  // namespace
}  // namespace bench4xpu::conformance

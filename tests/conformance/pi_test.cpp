#include <array>

#include "tests/conformance/harness.hpp"

namespace bench4xpu::conformance {
namespace {

bool is_hardware(const DeviceInfo& device, Variant /*variant*/) {
    return !device.emulated;
}

// The counts are those of Bench4GPU's OpenCL kernel, with 7 jobs and a million samples.
TEST(Pi, EveryGeneratorAndTypeGivesTheOriginalsCount) {
    const std::array generators{"CONG", "SHR3", "MWC", "KISS"};
    const std::array types{"int32", "int64", "fp32", "fp64"};
    const std::array<std::array<std::uint64_t, 4>, 4> counts{{{785464, 785443, 785443, 785443},
                                                              {785433, 785408, 785408, 785408},
                                                              {784850, 784823, 784823, 784823},
                                                              {785510, 785480, 785480, 785480}}};
    for (std::size_t row = 0; row < generators.size(); ++row) {
        for (std::size_t column = 0; column < types.size(); ++column) {
            const auto outcomes = run_everywhere(
                {"pi",
                 {{"marsaglia", generators[row]}, {"type", types[column]}, {"iterations", "1M"}},
                 {{1, 7}}});
            expect_output(outcomes, "inside", counts[row][column]);
            expect_output(outcomes, "samples", std::uint64_t{1'000'006});
        }
    }
}

TEST(Pi, TheStyleDoesNotChangeTheCount) {
    expect_output(
        run_everywhere(
            {"pi", {{"type", "int32"}, {"iterations", "1M"}}, {{64, 1}, {1, 64}, {4, 16}}}),
        "inside", std::uint64_t{785848});
}

TEST(Pi, TakesAnySeedAndMoreJobsThanSamples) {
    const Arguments kiss{{"marsaglia", "KISS"}, {"type", "int64"}};
    Arguments seeded = kiss;
    seeded.insert({{"iterations", "1M"}, {"seed", "12345678,87654321"}});
    expect_output(run_everywhere({"pi", seeded, {{12, 1}}}), "inside", std::uint64_t{785045});
    Arguments few = kiss;
    few["iterations"] = "10";
    expect_output(run_everywhere({"pi", few, {{16, 1}}}), "inside", std::uint64_t{12});
}

// Jobs here start from states of zero, from MWC's fixed points, and from either side of 2^32.
TEST(Pi, SeedsAtTheGeneratorsEdgesAreExact) {
    for (const char* seed : {"0,0", "4294967280,4294967290", "1179647990,2422800380"}) {
        for (const char* generator : {"MWC", "KISS"}) {
            expect_same_output(
                run_everywhere({"pi",
                                {{"marsaglia", generator}, {"seed", seed}, {"iterations", "101"}},
                                {{1, 33}},
                                Scaling::Weak}),
                "inside");
        }
    }
}

// A fused multiply-add, or `<` for `<=`, moves this count by a few.
TEST(Pi, Fp32IsRoundedAsTheOriginalDefinesIt) {
    expect_output(run_everywhere({.workload = "pi",
                                  .arguments = {{"iterations", "100M"}},
                                  .shapes = {{16, 64}},
                                  .applies = is_hardware}),
                  "inside", std::uint64_t{78538986});
}

TEST(Pi, JobsKeepTheirNumbersWhenOthersRunElsewhere) {
    const Arguments arguments{{"iterations", "1M"}};
    const auto front = run_everywhere({"pi", arguments, {{3, 1, 0, 4}}});
    const auto back = run_everywhere({"pi", arguments, {{4, 1, 3, 0}}});
    ASSERT_EQ(front.size(), back.size());
    for (std::size_t index = 0; index < front.size(); ++index) {
        EXPECT_EQ(output_of(front[index], "inside") + output_of(back[index], "inside"), 784823)
            << front[index].label;
    }
}

}  // namespace
}  // namespace bench4xpu::conformance

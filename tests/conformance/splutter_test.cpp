#include "tests/conformance/harness.hpp"

namespace bench4xpu::conformance {
namespace {

// The histograms are those of Bench4GPU's OpenCL kernel.
TEST(Splutter, GivesTheOriginalsHistograms) {
    using Counts = std::vector<std::uint64_t>;
    const Arguments sixteen{{"iterations", "10000"}, {"memory", "16"}};
    expect_output(
        run_everywhere({"splutter", sixteen, {{1, 1}}}), "histogram",
        Counts{583, 682, 616, 644, 634, 579, 625, 655, 668, 601, 667, 603, 612, 604, 603, 624});
    expect_output(
        run_everywhere({"splutter", sixteen, {{7, 1}}}), "histogram",
        Counts{581, 654, 593, 641, 658, 619, 703, 643, 598, 605, 658, 599, 616, 601, 601, 633});
    expect_output(
        run_everywhere(
            {"splutter", {{"iterations", "10000"}, {"memory", "10"}}, {{64, 1}, {1, 64}}}),
        "histogram", Counts{970, 966, 986, 996, 1045, 953, 1001, 1049, 1039, 1043});
}

// The sizes take each rule, with a table beside the core and without one.
TEST(Splutter, TakesAnyNumberOfCells) {
    for (const char* cells : {"1", "1021", "1024", "128Ki", "1100003"}) {
        run_everywhere(
            {"splutter", {{"iterations", "200001"}, {"memory", cells}}, {{1, 1}, {1, 64}}});
    }
}

TEST(Splutter, JobsKeepToTheirOwnCells) {
    const std::vector<Shape> shapes{{3, 1}, {2, 37}};
    for (const char* mode : {"dense", "sparse"}) {
        Arguments arguments{{"mode", mode}, {"iterations", "50001"}};
        run_everywhere({"splutter", arguments, shapes});
        for (const char* cells : {"257", "100003"}) {
            arguments["memory"] = cells;
            run_everywhere({"splutter", arguments, shapes});
        }
    }
}

TEST(Splutter, JobsKeepTheirNumbersWhenOthersRunElsewhere) {
    for (const char* mode : {"shared", "dense", "sparse"}) {
        const Arguments arguments{{"mode", mode}, {"iterations", "1001"}};
        expect_output(run_everywhere({"splutter", arguments, {{3, 1, 7, 11}}, Scaling::Weak}),
                      "total", std::uint64_t{3003});
    }
}

// Jobs here start from states of zero, from MWC's fixed points, and from either side of 2^32.
TEST(Splutter, SeedsAtTheGeneratorsEdgesAreExact) {
    for (const char* seed : {"0,0", "4294967280,10", "1179647990,2422800390"}) {
        const Arguments arguments{{"seed", seed}, {"memory", "10"}, {"iterations", "101"}};
        expect_same_output(run_everywhere({"splutter", arguments, {{1, 64}}, Scaling::Weak}),
                           "histogram");
    }
}

}  // namespace
}  // namespace bench4xpu::conformance

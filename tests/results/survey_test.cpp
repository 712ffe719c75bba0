#include "results/analysis/survey.hpp"

#include <gmock/gmock.h>

#include "results/analysis/overview.hpp"
#include "tests/results/timed_sweep.hpp"

namespace bench4xpu {
namespace {

/// One point that takes a second.
Sweep second_of(const std::string& workload, double operations, double bytes_moved) {
    Sweep sweep = timed_sweep({1}, [](double /*jobs*/) { return 1.0; });
    sweep.workload = workload;
    sweep.parameters = {{"type", std::string("fp32")}};
    Point& point = sweep.points.front();
    point.work = workload == "copy" ? bytes_moved : operations;
    point.operations = operations;
    point.bytes_moved = bytes_moved;
    return sweep;
}

/// After ceilings of 1,000 operations and 100 bytes a second.
Record survey_with(const Sweep& sweep) {
    Record record;
    record.sweeps = {second_of("fma", 1000, 1), second_of("copy", 0, 100), sweep};
    record.sweeps[0].ceiling_of = Bound::Arithmetic;
    record.sweeps[1].ceiling_of = Bound::Memory;
    return record;
}

RooflinePosition position_of(const Sweep& sweep) {
    return positions(survey_with(sweep)).back();
}

TEST(Survey, ABoundIsNamedOnlyNearItsCeiling) {
    const RooflinePosition streaming = position_of(second_of("deepnorm", 50, 80));
    EXPECT_EQ(streaming.bound, Bound::Memory);
    EXPECT_EQ(streaming.text(), "80.0% of memory bandwidth");

    const RooflinePosition far = position_of(second_of("metropolis", 50, 1));
    EXPECT_EQ(far.bound, std::nullopt);
    EXPECT_EQ(far.text(), "5.0% of fp32 vector peak");
}

TEST(Survey, AProductMeetsOnlyThePeakOfItsOwnType) {
    Sweep product = second_of("gemm", 12'200, 10);
    product.rate_unit = "FLOP/s";
    product.parameters = {{"type", std::string("bf16")}};
    Record record = survey_with(product);
    EXPECT_EQ(positions(record)[2].text(), "");

    Sweep& peak = record.sweeps.emplace_back(product);
    peak.ceiling_of = Bound::Matrix;
    peak.points[0].work = 15'250;
    EXPECT_EQ(positions(record)[2].text(), "80.0% of bf16 matrix peak");
    EXPECT_EQ(positions(record)[2].bound, Bound::Matrix);
}

TEST(Survey, AKernelThatKnowsItsUnitIsSetAgainstThat) {
    Sweep rounding = second_of("ceil", 99, 1);
    rounding.points[0].details = {{"unit", std::string("rounding units")},
                                  {"unit_work_per_clock", 2.0},
                                  {"clock_mhz", 50e-6}};
    EXPECT_EQ(position_of(rounding).text(), "99.0% of the rounding units");

    Record record = survey_with(rounding);
    record.sweeps.push_back(second_of("ceil", 95, 1));
    record.sweeps.back().device = {.id = "opencl:0", .backend = "opencl", .name = "pthread"};
    EXPECT_EQ(positions(record).back().text(), "95.0% of the rounding units");
}

TEST(Survey, DataThatFitsACacheIsSetAgainstThatLevel) {
    Sweep small = second_of("deepnorm", 50, 300);
    small.points[0].details = {{"footprint_bytes", 2048.0}};
    Record record = survey_with(small);
    Sweep& curve =
        record.sweeps.emplace_back(timed_sweep({1, 1}, [](double /*jobs*/) { return 1e9 / 400; }));
    curve.ceiling_of = Bound::Memory;
    curve.axis = "size";
    curve.axis_unit = "B";
    curve.points[0].x = 1024;
    curve.points[1].x = 4096;
    curve.points[1].details = {{"cache_levels", std::vector<std::uint64_t>{4096}}};
    EXPECT_EQ(positions(record)[2].text(), "75.0% of L1 bandwidth");
}

TEST(Overview, TwoDriversAreOneColumnAndRatiosStayWithinAKind) {
    Record mine = survey_with(second_of("pi", 100, 1));
    Sweep& second_driver = mine.sweeps.emplace_back(second_of("pi", 120, 1));
    second_driver.device = {.id = "opencl:0", .backend = "opencl", .name = "pthread"};
    mine.sweeps.emplace_back(second_of("pi", 9000, 1)).device = {.id = "cuda:0", .alu = Alu::Gpu};
    Record theirs = survey_with(second_of("pi", 60, 1));
    theirs.sweeps.emplace_back(second_of("pi", 1, 1)).parameters = {{"type", std::string("fp64")}};

    const Overview overview = overview_of(std::array<const Record*, 2>{&mine, &theirs});
    ASSERT_EQ(overview.columns.size(), 3U);
    const std::vector<OverviewRow>& rows = overview.sections.back().rows;
    ASSERT_EQ(rows.size(), 2U);
    const auto cell = [&](std::size_t row, std::size_t column) {
        return rows[row].cells.at(column).value_or(OverviewCell());
    };
    EXPECT_EQ(cell(0, 0).remark, "on opencl:0");
    EXPECT_EQ(cell(0, 1).ratio, std::nullopt);
    EXPECT_EQ(cell(0, 2).ratio, 0.5);
    EXPECT_EQ(rows[1].label, "pi fp64");
    EXPECT_EQ(cell(1, 2).ratio, std::nullopt);
}

TEST(Survey, ADisturbedLaunchRateBoundsNothingElse) {
    const auto bounds_beside = [](double launches_per_s) {
        Record record = survey_with(second_of("pi", 100, 1));
        record.sweeps.push_back(second_of("launch", launches_per_s, 1));
        record.sweeps.back().ceiling_of = Bound::Launch;
        std::vector<Bound> bounds;
        for (const RooflinePosition& position : positions(record)) {
            bounds.push_back(position.bound.value_or(Bound::Link));
        }
        return bounds;
    };
    using enum Bound;
    EXPECT_THAT(bounds_beside(0.9), testing::ElementsAre(Arithmetic, Memory, Launch, Launch));
    EXPECT_THAT(bounds_beside(0.1), testing::ElementsAre(Arithmetic, Memory, Link, Launch));
}

}  // namespace
}  // namespace bench4xpu

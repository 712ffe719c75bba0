// Every CUDA DeepNorm kernel once, on few rows, for the sake of compute-sanitizer's racecheck.
#include <fmt/core.h>

#include "engine/measure/bound_plan.hpp"
#include "tests/cuda/on_card.hpp"
#include "workloads/registry.hpp"

namespace bench4xpu::cuda {
namespace {

class CudaDeepNormRaces : public OnCard, public testing::WithParamInterface<const char*> {
protected:
    void expect_right(int rows, int width, std::uint32_t groups) {
        const Workload& workload = builtin_workloads().find("deepnorm");
        const Arguments given{{"type", GetParam()}, {"size", fmt::format("1x{}x{}", rows, width)}};
        const auto problem = workload.create(combinations(workload.options, given).at(0), {});
        BoundPlan bound(*m_context, m_info, *problem, Variant::Tuned);
        bound.prepare({groups, bound.kernel_info().group_threads});
        bound.run_s(1, false);
        EXPECT_EQ(bound.check().mismatch, std::nullopt) << "H = " << width;
    }
};

// Each has rows enough for a slot, group or cluster to come back to its shared memory.
TEST_P(CudaDeepNormRaces, RowsInOneGroup) {
    for (const int ragged : {0, 1}) {
        expect_right(600, 64 + ragged, 1);
        expect_right(40, 1024 + ragged, 1);
        expect_right(3, 8200 + ragged, 1);
    }
}

TEST_P(CudaDeepNormRaces, RowsInSmallClusters) {
    for (const int ragged : {0, 1}) {
        expect_right(7, 16392 + ragged, 2);
        expect_right(4, 32776 + ragged, 3);
    }
}

TEST_P(CudaDeepNormRaces, RowsInTheLargestCluster) {
    expect_right(3, GetParam() == std::string("fp32") ? 250'000 : 500'000, 16);
}

TEST_P(CudaDeepNormRaces, RowsThatAreReadTwice) {
    expect_right(2, 40003, 1);
}

INSTANTIATE_TEST_SUITE_P(, CudaDeepNormRaces, testing::Values("fp32", "fp16", "bf16"),
                         [](const auto& type) { return type.param; });

}  // namespace
}  // namespace bench4xpu::cuda

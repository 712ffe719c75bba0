#include <gmock/gmock.h>

#include <cmath>

#include "core/random.hpp"
#include "plan/charm/partition.hpp"
#include "tests/support/refusal.hpp"

namespace bench4xpu::charm {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Model random_charm_model(std::uint64_t seed, std::size_t layers) {
    Model model{"random", {}};
    for (std::size_t row = 0; row < layers; ++row) {
        const auto extent = [&](std::size_t axis) {
            return 1 + random_bits(seed, 4 * row + axis) % 3000;
        };
        model.layers.push_back({extent(0), extent(1), extent(2), 1 + extent(3) % 3});
    }
    return model;
}

/// CHARM's own loops, with nothing skipped.
std::optional<Choice> search_every_design(const CostModel& costs, const Model& model,
                                          const Resources& budget) {
    std::optional<Choice> best;
    const auto try_buffers = [&](const Extents& cores) {
        for (std::int64_t blocks = 0; blocks < 3375; ++blocks) {
            const Design design{
                cores, {1 + blocks / 225, 1 + blocks / 15 % 15, 1 + blocks % 15}, false};
            const auto place = place_buffers(costs.buffer_needs(design), budget);
            double cycles = 0;
            for (const Layer& layer : model.layers) {
                cycles += costs.pipeline(design).cycles(layer);
            }
            if (place && (!best || cycles < best->cycles)) {
                best = {design, *place, {}, cycles};
            }
        }
    };
    for (std::int64_t n = 1; n <= 8; ++n) {
        for (std::int64_t k = 1; k <= 2; ++k) {
            for (std::int64_t m = 1; m <= budget.cores / (k * n) + 1; ++m) {
                const auto needs = costs.array_needs({m, k, n}, false);
                if (needs && needs->input_ports <= budget.input_ports &&
                    needs->output_ports <= budget.output_ports) {
                    try_buffers({m, k, n});
                }
            }
        }
    }
    return best;
}

TEST(Charm, CyclesOfOneLayer) {
    const Pipeline pipeline = CostModel({}, DataType::Fp32, 1).pipeline({{12, 4, 8}, {4, 1, 4}});
    EXPECT_EQ(pipeline.tile, (Extents{1536, 128, 1024}));
    EXPECT_EQ(pipeline.load_cycles, 77711);
    EXPECT_EQ(pipeline.store_cycles, 621686);
    EXPECT_EQ(pipeline.overlapped_cycles, 854818);
    EXPECT_EQ(pipeline.compute_cycles, 78464);
    EXPECT_EQ(pipeline.cycles({3072, 2048, 4096}), 16177267);
    EXPECT_EQ(pipeline.cycles({1, 1, 1, 2}), 2 * (77711 + 78464 + 621686));
}

TEST(Charm, EqualsThePublishedScript) {
    const Plan plan = make_plan(load_model("new1"),
                                {.type = DataType::Int8, .accelerators = 2, .as_published = true});
    EXPECT_EQ(plan.cycles, 30565321);
    EXPECT_NEAR(plan.gops, 6669.1, 0.05);
    ASSERT_EQ(plan.accelerators.size(), 2);
    EXPECT_THAT(plan.accelerators[0].layers, ElementsAre(5, 4, 0));
    EXPECT_THAT(plan.accelerators[1].layers, ElementsAre(3, 2, 1));
    EXPECT_EQ(plan.accelerators[0].choice.used, (Resources{144, 60, 18, 576, 192}));
    EXPECT_EQ(plan.accelerators[0].choice.design.blocks, (Extents{2, 3, 2}));

    EXPECT_EQ(make_plan(load_model("vit"), {.accelerators = 3, .as_published = true}).cycles,
              89962268);
    EXPECT_NEAR(make_plan(load_model("ncf"), {.accelerators = 3, .as_published = true}).gops,
                1377.8, 0.05);
    EXPECT_NEAR(make_plan(load_model("new"), {.accelerators = 2, .as_published = true}).gops, 278.3,
                0.05);
    EXPECT_EQ(make_plan(load_model("bert"), {.type = DataType::Int16, .as_published = true}).cycles,
              45698528);
    EXPECT_EQ(make_plan(load_model("mlp"), {.part = 1, .as_published = true}).cycles, 74109485);
}

TEST(Charm, KeepsToTheCoreBudgetUnlessAsPublished) {
    const Model new1 = load_model("new1");
    EXPECT_EQ(make_plan(new1, {.accelerators = 2, .as_published = true}).used().cores, 402);
    EXPECT_LE(make_plan(new1, {.accelerators = 2}).used().cores, 400);
    const Model bert = load_model("bert");
    EXPECT_EQ(make_plan(bert, {.part = 2, .as_published = true}).used().cores, 256);
    EXPECT_LE(make_plan(bert, {.part = 2}).used().cores, 200);
}

TEST(Charm, PrunedSearchFindsWhatTheFullOneDoes) {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        const Model model = random_charm_model(seed, 3);
        const CostModel costs({}, static_cast<DataType>(seed % 3), 0.5);
        const auto count = [&](int index, int most) {
            return 2 + static_cast<int>(random_bits(~seed, index) % most);
        };
        const Resources budget{count(0, 12), count(1, 12), count(2, 8), count(3, 300),
                               count(4, 150)};
        DesignSpace space(costs, false, 2, {16, 16, 10, 400, 200});
        space.add_group(model.layers);
        const auto found = space.search(0, 1, {budget}, HUGE_VAL);
        const auto expected = search_every_design(costs, model, budget);
        ASSERT_EQ(found.has_value(), expected.has_value()) << seed;
        if (found) {
            EXPECT_EQ(found->cycles, expected->cycles) << seed;
            EXPECT_EQ(found->design.cores, expected->design.cores) << seed;
            EXPECT_EQ(found->design.blocks, expected->design.blocks) << seed;
        }
    }
}

TEST(Charm, ALargeModelIsPlannedWithEveryLayerOnce) {
    const Plan plan =
        make_plan(random_charm_model(1, 140), {.board = {.columns = 4}, .accelerators = 2});
    EXPECT_FALSE(plan.every_cut_tried);
    std::vector<int> times_placed(140, 0);
    for (const Accelerator& accelerator : plan.accelerators) {
        double cycles = 0;
        for (std::size_t slot = 0; slot < accelerator.layers.size(); ++slot) {
            ++times_placed.at(accelerator.layers[slot]);
            cycles += accelerator.layer_cycles[slot];
        }
        EXPECT_EQ(cycles, accelerator.choice.cycles);
    }
    EXPECT_EQ(times_placed, std::vector<int>(140, 1));
}

TEST(Charm, SaysWhyThereIsNoPlan) {
    const Model mlp = load_model("mlp");
    EXPECT_THAT(refusal_of([&] { make_plan(mlp, {.accelerators = 5}); }),
                HasSubstr("more accelerators (5)"));
    EXPECT_THAT(refusal_of([&] { make_plan(mlp, {.part = 32}); }),
                HasSubstr("no feasible fp32 design on 1/32"));
}

}  // namespace
}  // namespace bench4xpu::charm

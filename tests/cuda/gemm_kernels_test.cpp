// Every CUDA GEMM kernel and SM partitions, against the workload's check. Skipped with no card.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <random>
#include <set>

#include "backends/cuda/kernels/gemm/tuned.hpp"
#include "engine/measure/bound_plan.hpp"
#include "tests/cuda/on_card.hpp"
#include "workloads/gemm/gemm.hpp"

namespace bench4xpu::cuda::gemm {
namespace {

/// Loading this kernel tells a test which Device stands behind a context.
Device* probed_device = nullptr;
const Registration kProbe("probe", Variant::Tuned, [](Device& device, const KernelName&) {
    probed_device = &device;
    return Kernel{};
});

/// The type `split` stands for fp32 in that mode.
std::unique_ptr<Problem> problem_of(const std::string& type, const std::string& size) {
    const Workload workload = gemm_workload();
    const Arguments given{{type == "split" ? "mode" : "type", type}, {"size", size}};
    return workload.create(combinations(workload.options, given).at(0), {});
}

std::vector<std::byte> contents(Buffer& buffer, const Tensor& tensor) {
    return read_elements<std::byte>(buffer, 0, tensor.bytes());
}

constexpr std::size_t kSide = 2048;

/// kSide rows of fp32 matrices whose magnitudes span some decades within a row, and some between
/// rows.
struct Operands {
    Operands(std::size_t row_length, double within, double between) : depth(row_length) {
        std::mt19937 random(1);
        std::uniform_real_distribution<double> unit(-1, 1);
        for (std::size_t row = 0; row < kSide; ++row) {
            scales.push_back(std::pow(10, unit(random) * between / 2));
            for (std::size_t k = 0; k < 2 * depth; ++k) {
                const double magnitude = scales[row] * std::pow(10, unit(random) * within / 2);
                (k < depth ? a : b).push_back(static_cast<float>(magnitude * unit(random)));
            }
        }
    }

    std::size_t depth;
    std::vector<float> a;
    std::vector<float> b;
    std::vector<double> scales;
};

class CudaGemm : public OnCard {
protected:
    /// How often a kernel runs. Later runs must repeat the bits of the first.
    virtual int runs_of(const std::string& /*kernel*/, const std::string& /*size*/) { return 2; }

    void expect_every_kernel_right(const std::string& type, const std::string& size,
                                   std::uint32_t groups) {
        const auto problem = problem_of(type, size);
        const LaunchPlan plan = problem->launch_plan({groups});
        DeviceTensors tensors(*m_context, m_info, *problem);
        tensors.allocate(plan.tensors);
        m_context->load({"probe"}, Variant::Tuned);
        const std::vector<Buffer*> buffers = tensors.buffers();
        const Product product = product_of(plan.stages.at(0).launches.at(0), buffers);
        const Workers workers = workers_on(*probed_device, groups);
        if (!workers.instructions.wgmma && (type == "split" || type == "fp8")) {
            return;
        }
        Candidates kernels = type == "split"
                                 ? split_kernels(product, workers, pointer<void>(buffers[3]))
                                 : tuned_kernels(product, workers);
        // With room for only 100 rows, which takes several passes.
        add_padded_kernels(kernels, product, workers,
                           100 * round_up(product.k * size_of(product.type), 128));
        EXPECT_TRUE(!kernels.empty() || (type == "tf32" && workers.instructions.architecture < 80));
        for (const Candidate& kernel : kernels) {
            const int runs = runs_of(kernel.name, size);
            if (runs == 0) {
                continue;
            }
            SCOPED_TRACE(testing::Message() << kernel.name << ", " << type << ", " << size << ", "
                                            << groups << " groups");
            tensors.reset();
            workers.partial_sums->fill(kPoison);
            m_context->time_s(kernel.enqueue);
            EXPECT_EQ(problem->check({groups}, buffers).mismatch, std::nullopt);
            const std::vector<std::byte> first = contents(*buffers[2], plan.tensors[2]);
            for (int run = 1; run < runs; ++run) {
                m_context->time_s(kernel.enqueue);
                EXPECT_TRUE(contents(*buffers[2], plan.tensors[2]) == first) << "the bits differ";
            }
        }
    }

    /// The norm of C's error over that of C, for these inputs in place of the workload's own.
    double error_norm(const std::string& type, Variant variant, const Operands& operands) {
        const std::size_t depth = operands.depth;
        const auto problem = problem_of(type, fmt::format("{0}x{1}x{0}", kSide, depth));
        const LaunchPlan plan = problem->launch_plan({m_info.compute_units});
        DeviceTensors tensors(*m_context, m_info, *problem);
        tensors.allocate(plan.tensors);
        const std::vector<Buffer*> buffers = tensors.buffers();
        buffers[0]->write(0, std::as_bytes(std::span(operands.a)));
        buffers[1]->write(0, std::as_bytes(std::span(operands.b)));
        const Kernel kernel = m_context->load(problem->kernel(), variant);
        m_context->time_s(kernel.bind(plan.stages[0].launches[0], buffers).enqueue);
        const std::vector<float> c = read_elements<float>(*buffers[2], 0, kSide * kSide);
        double errors = 0;
        double entries = 0;
        for (std::size_t at = 0; at < c.size(); at += 397) {
            double exact = 0;
            for (std::size_t k = 0; k < depth; ++k) {
                exact +=
                    double{operands.a[at / kSide * depth + k]} * operands.b[at % kSide * depth + k];
            }
            // Relative to its own row and column, so that the small ones count too.
            const double scale = operands.scales[at / kSide] * operands.scales[at % kSide];
            errors += std::pow((c[at] - exact) / scale, 2);
            entries += std::pow(exact / scale, 2);
        }
        return std::sqrt(errors / entries);
    }

    /// Runs a checked fp16 product on that many jobs, and returns its details.
    Fields run_checked(Context& context, Variant variant, std::uint64_t jobs) {
        const auto problem = problem_of("fp16", "1024x512x1024");
        BoundPlan bench(context, m_info, *problem, variant);
        bench.prepare({jobs});
        bench.run_s(1, false);
        EXPECT_EQ(bench.check().mismatch, std::nullopt) << name_of(variant) << " on " << jobs;
        return bench.details();
    }
};

class CudaGemmOfType : public CudaGemm, public testing::WithParamInterface<const char*> {};

TEST_P(CudaGemmOfType, EveryKernelIsRightAtEveryEdgeAndRepeatsItsBits) {
    const std::string type = GetParam();
    expect_every_kernel_right(type, "300x336x520x2", 6);  // many slabs, several tiles a group
    expect_every_kernel_right(type, "257x16x264x2", 2);   // fewer slabs than chunks
    expect_every_kernel_right(type, "130x48x67x3", 1);    // rows of C unaligned
    expect_every_kernel_right(type, "131x77x259x2", 5);   // all rows unaligned
    expect_every_kernel_right(type, "200x32x1", 1000);    // more groups than tiles
    expect_every_kernel_right(type, "1x1x1", 3);
    expect_every_kernel_right(type, "70x2064x300", 14);   // K split a few ways, and streamed
    expect_every_kernel_right(type, "7x5003x90x2", 132);  // K split many ways
    expect_every_kernel_right(type, "530x1040x3x2", 10);  // few columns
    expect_every_kernel_right(type, "40x1001x600", 2);    // realigned, several tiles a group
    expect_every_kernel_right(type, "13x300x24x9", 4);    // padded some matrices at a time
}

/// The least work that takes each kernel through each of its uses of shared memory, since
/// compute-sanitizer's racecheck follows every access on the host.
class CudaGemmRaces : public CudaGemmOfType {
protected:
    int runs_of(const std::string& kernel, const std::string& size) override {
        std::string code = kernel;
        for (const std::string cache_hint : {" half streaming", " streaming"}) {
            if (const std::size_t at = code.find(cache_hint); at != std::string::npos) {
                code.erase(at, cache_hint.size());
            }
        }
        return code.starts_with(m_family) && m_seen.emplace(code, size).second ? 1 : 0;
    }

    /// A K at which a team's tiles take it more than once round its ring of slabs.
    static int depth() {
        const std::map<std::string, int> depths{{"fp64", 40},  {"fp32", 72},  {"split", 132},
                                                {"tf32", 132}, {"fp16", 264}, {"bf16", 264},
                                                {"fp8", 528},  {"int8", 528}};
        return depths.at(GetParam());
    }

    std::string m_family;
    std::set<std::pair<std::string, std::string>> m_seen;
};

TEST_P(CudaGemmRaces, SeveralTilesForEachTeam) {
    expect_every_kernel_right(GetParam(), fmt::format("130x{}x136x2", depth()), 2);
}

TEST_P(CudaGemmRaces, TilesCutAlongK) {
    expect_every_kernel_right(GetParam(), fmt::format("20x{}x24x3", depth()), 2);
}

TEST_P(CudaGemmRaces, OneSlabAndUnalignedRowsOfC) {
    expect_every_kernel_right(GetParam(), "130x16x67x2", 1);
}

TEST_P(CudaGemmRaces, UnalignedOperands) {
    expect_every_kernel_right(GetParam(), "70x101x40x2", 1);
}

class CudaGemvRaces : public CudaGemmRaces {};

TEST_P(CudaGemvRaces, EachNumberOfRows) {
    m_family = "gemv";
    for (const int rows : {1, 4, 8, 16}) {
        for (const int k : {264, 265}) {
            expect_every_kernel_right(GetParam(), fmt::format("{}x{}x24x2", rows, k), 1);
        }
    }
    EXPECT_FALSE(m_seen.empty());
}

const auto kTypes = testing::Values("fp64", "fp32", "split", "tf32", "fp16", "bf16", "fp8", "int8");
INSTANTIATE_TEST_SUITE_P(, CudaGemmOfType, kTypes, [](const auto& type) { return type.param; });
INSTANTIATE_TEST_SUITE_P(, CudaGemmRaces, kTypes, [](const auto& type) { return type.param; });
INSTANTIATE_TEST_SUITE_P(, CudaGemvRaces, testing::Values("fp32", "fp16", "bf16"),
                         [](const auto& type) { return type.param; });

TEST_F(CudaGemm, SplitIsAsAccurateAsTheVendorsFp32) {
    if (!loaded_instructions().wgmma) {
        GTEST_SKIP() << "needs Hopper";
    }
    for (const auto& [within, between] : {std::pair{0, 0}, {20, 0}, {0, 30}, {12, 12}}) {
        for (const std::size_t depth : {64, 512, 768, 4096}) {
            const Operands operands(depth, within, between);
            const double ours = error_norm("split", Variant::Tuned, operands);
            const double vendors = error_norm("fp32", Variant::Vendor, operands);
            fmt::print("K = {}, {} decades within rows and {} between: {:.3g} beside {:.3g}\n",
                       depth, within, between, ours, vendors);
            // Short sums are in fp32 on both sides, though perhaps in another order.
            EXPECT_LE(ours, depth < 768 ? 1.05 * vendors : vendors);
        }
    }
}

class CudaPartitions : public CudaGemm {
protected:
    void SetUp() override {
        CudaGemm::SetUp();
        m_step = number_field(m_info.details, "partition_step").value_or(0);
        if (m_step == 0 || m_info.compute_units < 4 * m_step) {
            GTEST_SKIP() << "no card that can be partitioned";
        }
    }

    std::uint64_t m_step = 0;
};

TEST_F(CudaPartitions, TheVendorGetsTheSmsThatItAsksFor) {
    for (const std::uint64_t sms : {m_step, 3 * m_step, m_info.compute_units}) {
        EXPECT_EQ(number_field(run_checked(*m_context, Variant::Vendor, sms), "sms_granted"), sms);
    }
}

TEST_F(CudaPartitions, TheLastTakesWhatIsLeftAndRunsBothVariants) {
    const std::uint64_t most = (m_info.compute_units / m_step - 1) * m_step;
    for (const std::uint64_t first : {m_step, most}) {
        const std::array sizes{first, m_info.compute_units - first};
        const std::vector<Partition> parts = m_context->partition(sizes);
        ASSERT_EQ(parts.size(), 2);
        EXPECT_EQ(parts[0].compute_units, sizes[0]);
        EXPECT_EQ(parts[1].compute_units, sizes[1]);
        for (const Partition& part : parts) {
            run_checked(*part.context, Variant::Tuned, part.compute_units);
            run_checked(*part.context, Variant::Vendor, part.compute_units);
        }
    }
}

TEST_F(CudaPartitions, SizesThatDoNotFitAreRefused) {
    EXPECT_THROW(m_context->partition(std::array{m_step, m_info.compute_units}), Unsupported);
    EXPECT_THROW(m_context->partition(std::array{std::uint64_t{0}}), Unsupported);
}

}  // namespace
}  // namespace bench4xpu::cuda::gemm

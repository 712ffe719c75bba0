// The tuned GEMM: whichever of our kernels is fastest for the shape and the number of groups.
#include "backends/cuda/kernels/gemm/tuned.hpp"

#include <algorithm>

#include "backends/cuda/kernels/gemm/shared_on.hpp"

namespace bench4xpu::cuda::gemm {
namespace {

/// Two of the largest tiles for each of 160 groups.
constexpr std::uint64_t kPartialSumBytes = std::uint64_t{40} << 20U;

std::uint64_t slot_bytes(const Product& product, std::uint64_t rows, std::uint64_t columns) {
    return rows * columns * std::max<std::uint64_t>(size_of(product.type), 4);
}

/// Good to a few tens of percent on an H100, which is enough to order the search.
double rough_cycles(const Work& work, const Workers& workers, const TileKind& kind) {
    constexpr double kSmBytesPerCycle = 56;
    constexpr double kMemoryBytesPerSmCycle = 13;
    constexpr double kLaunchCycles = 2500;
    const Product& product = work.product;
    const auto bytes = static_cast<double>(size_of(product.type));
    const std::uint32_t rows = std::min(kind.rows, product.m);
    const std::uint32_t columns = std::min(kind.columns, product.n);
    const double loaded_bytes = (rows + columns) * bytes;
    // Teams in one group take turns, and it takes half of them to keep its SM busy.
    const auto sharing = static_cast<double>(std::max<std::uint64_t>(
        ceil_div(work.schedule.teams(), workers.groups), kind.group_teams / 2));
    const double multiplying = work.schedule.longest_path() * sharing * kind.depth *
                               std::max(kind.rows * kind.columns / kind.products_per_cycle +
                                            loaded_bytes / kind.bytes_per_cycle,
                                        loaded_bytes / kind.team_groups / kSmBytesPerCycle);
    const double memory_rate =
        kMemoryBytesPerSmCycle * static_cast<double>(workers.device->info.compute_units);
    const double reading =
        bytes * (product.m + product.n) * product.k * product.batch / memory_rate;
    const double summing =
        work.schedule.ranges() == 0
            ? 0
            : kLaunchCycles + static_cast<double>(slot_bytes(product, rows, columns)) *
                                  work.schedule.ranges() / memory_rate;
    return std::max(multiplying, reading) + std::min(multiplying, reading) / 8 + summing;
}

/// Halves keep 22 bits of 24. Only in a long sum does fp32's own rounding cost more than that,
/// whatever the magnitudes, so shorter ones are not split.
Candidates split_mode_kernels(const Product& product, const Workers& workers, void* scratch) {
    constexpr std::uint32_t kLeastSplitDepth = 768;
    if (!workers.instructions.wgmma) {
        throw Unsupported("--mode split needs a Hopper card, and 90a in BENCH4XPU_CUDA_TARGETS");
    }
    if (product.k >= kLeastSplitDepth) {
        return split_kernels(product, workers, scratch);
    }
    Candidates candidates = tuned_kernels(product, workers);
    for (Candidate& candidate : candidates) {
        candidate.name.insert(0, "true fp32 ");
    }
    return candidates;
}

Kernel searching_kernel(Device& device, const KernelName& name) {
    const auto bind = [&device, split = name.base != "gemm", winners = std::make_shared<Winners>()](
                          const Launch& launch, Buffers buffers) -> Task {
        const Product product = product_of(launch, buffers);
        const Workers workers = workers_on(device, launch.shape.groups);
        const Candidate best = winners->among(
            split ? split_mode_kernels(product, workers, pointer<void>(buffers[3]))
                  : tuned_kernels(product, workers),
            {product.m, product.k, product.n, product.batch, workers.groups}, *device.context);
        return {.enqueue = best.enqueue, .details = [name = best.name] {
                    return Fields{{"kernel", name}};
                }};
    };
    // Every kernel is laid out for one group on an SM, in most of which 256 threads multiply.
    return {{.max_threads = 256, .group_threads = 256, .resident_groups = 1}, bind};
}

const Registration kTunedGemm("gemm", Variant::Tuned, searching_kernel);
const Registration kTunedSplitGemm("gemm_split", Variant::Tuned, searching_kernel);

}  // namespace

std::string tile_name(const char* family, std::uint32_t rows, std::uint32_t columns) {
    return std::string(family) + ' ' + std::to_string(rows) + 'x' + std::to_string(columns);
}

void add_schedules(Candidates& into, const Product& product, const Workers& workers,
                   const TileKind& kind, const std::function<void(const Work&)>& launch) {
    const Tiling tiling(product, kind.rows, kind.columns);
    const std::uint32_t teams = std::min<std::uint64_t>(
        std::uint64_t{workers.groups} * kind.group_teams / kind.team_groups, UINT32_MAX);
    // Teams that share groups must leave each group the same number.
    const std::uint32_t step = kind.group_teams == 1 ? 1 : workers.groups;
    for (const Schedule& schedule :
         Schedule::options(tiling.count(), ceil_div(product.k, kind.depth), teams, step)) {
        const std::uint64_t slots = schedule.ranges() + schedule.split_tiles();
        if (slots * slot_bytes(product, kind.rows, kind.columns) > kPartialSumBytes) {
            continue;
        }
        const Work work{product, tiling, schedule, workers.partial_sums->data()};
        into.push_back({kind.name + (product.transposed ? " transposed" : "") + schedule.name(),
                        [=] {
                            launch(work);
                            if (slots != 0) {
                                sum_partials(work, workers);
                            }
                        },
                        rough_cycles(work, workers, kind)});
    }
}

Workers workers_on(Device& device, std::uint32_t groups) {
    device.make_current();
    return {&device, groups, loaded_instructions(), shared_on<Memory>(device, kPartialSumBytes)};
}

Candidates tuned_kernels(const Product& product, const Workers& workers) {
    Candidates candidates;
    // Given fp32, the wgmma kernels would take the operands to be split.
    if (product.type != Type::Fp32) {
        add_wgmma_kernels(candidates, product, workers);
    }
    add_padded_kernels(candidates, product, workers);
    add_mma_kernels(candidates, product, workers);
    add_fma_kernels(candidates, product, workers);
    add_dot_kernels(candidates, product, workers);
    add_gemv_kernels(candidates, product, workers);
    return candidates;
}

}  // namespace bench4xpu::cuda::gemm

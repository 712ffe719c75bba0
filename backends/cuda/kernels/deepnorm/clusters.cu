// Each group of a cluster keeps one segment of a row in registers, so that x and gx are still read
// once. The groups write their segments' moments into each other's shared memory, and each merges
// them by Chan's formula. A group's part of gamma and beta stays in shared memory, and the next row
// of x is prefetched into L2. (With gx as well, DRAM loses up to 10%.)
#include "backends/cuda/kernels/deepnorm/clusters.hpp"

#include <algorithm>
#include <memory>

#include "backends/cuda/kernels/deepnorm/slice.cuh"
#include "backends/cuda/kernels/deepnorm/thread_place.cuh"
#include "backends/cuda/kernels/grid.hpp"
#include "backends/cuda/kernels/tickets.cuh"
#include "core/arithmetic.hpp"
#include "workloads/deepnorm/params.h"

namespace bench4xpu::cuda::deepnorm {
namespace {

constexpr u32 kPacks = 4;  ///< of each thread
constexpr u32 kMostClusterGroups = 16;

template <class Element>
struct ClusterArguments {
    DeepNormParams problem;
    const Element* x;
    const Element* gx;
    const Element* gamma;
    const Element* beta;
    Element* y;
    float* means;
    float* variances;
    u32* counter;
    u32 cluster;  ///< its groups
    u32 segment;  ///< columns for each of them, but the last
};

/// What a group tells the others about a row.
struct alignas(16) Report {
    float mean;
    float squares;  ///< of the deviations from that mean
    float length;
    u32 ticket;  ///< the first group's names the row after next
};

#if __CUDA_ARCH__ >= 900
__device__ __forceinline__ void sync_cluster() {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

/// Stores a report at the same place in the shared memory of another group.
__device__ __forceinline__ void send(Report* place, u32 rank, const Report& report) {
    asm volatile(
        "{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1;\n"
        "st.shared::cluster.v4.b32 [remote], {%2, %3, %4, %5}; }" ::"r"(
            static_cast<u32>(__cvta_generic_to_shared(place))),
        "r"(rank), "r"(__float_as_uint(report.mean)), "r"(__float_as_uint(report.squares)),
        "r"(__float_as_uint(report.length)), "r"(report.ticket)
        : "memory");
}

template <class Element, bool Ragged>
__device__ __forceinline__ void normalise_segments(const ClusterArguments<Element>& arguments) {
    __shared__ float partials[2][kGroupWarps];
    __shared__ Report reports[2][kMostClusterGroups];  // a fast group can be one row ahead
    const auto& [problem, x, gx, gamma, beta, y, means, variances, counter, cluster, segment] =
        arguments;
    const ThreadPlace place(kGroupThreads, 1);
    const u32 rank = blockIdx.x % cluster;
    const u32 clusters = gridDim.x / cluster;
    const u32 rows = problem.rows.end - problem.rows.first;
    const u32 column = rank * segment;
    const u32 length = min(segment, static_cast<u32>(problem.width) - column);
    extern __shared__ uint4 kept_weights[];
    auto* const own_gamma = reinterpret_cast<Element*>(kept_weights);
    Element* const own_beta = own_gamma + segment;
    // The last pack may reach past a tensor's end, as Memory allows.
    for (u32 at = threadIdx.x * Pack<Element>::kSize; at < length;
         at += kGroupThreads * Pack<Element>::kSize) {
        *reinterpret_cast<uint4*>(own_gamma + at) =
            __ldg(reinterpret_cast<const uint4*>(gamma + column + at));
        *reinterpret_cast<uint4*>(own_beta + at) =
            __ldg(reinterpret_cast<const uint4*>(beta + column + at));
    }
    sync_cluster();  // a group's shared memory exists only once it runs
    for (u32 row = blockIdx.x / cluster, next = row + clusters, parity = 0; row < rows;
         parity ^= 1) {
        const u32 ticket = rank == 0 && threadIdx.x == 0 ? draw_ticket(counter, rows) : 0;
        const u64 row_start = (problem.rows.first + row) * problem.width;
        const u64 start = row_start + column;
        const Origin origin{problem.alpha, x[row_start], gx[row_start]};
        Slice<Element, kPacks, Ragged> slice(start, length, threadIdx.x, kGroupThreads);
        slice.load(x + start, gx + start, origin);
        const float own_mean = place.team_sum(slice.sum(), partials[0]) / length;
        slice.subtract(own_mean);
        const float own_squares = place.team_sum(slice.sum_of_squares(), partials[1]);
        const u32 shared_ticket = __shfl_sync(~0U, ticket, 0);
        if (threadIdx.x < cluster) {
            send(&reports[parity][rank], threadIdx.x,
                 {own_mean, own_squares, static_cast<float>(length), shared_ticket});
        }
        sync_cluster();
        if (threadIdx.x == 32 && next < rows) {
            prefetch(x + (problem.rows.first + next) * problem.width + column, length);
        }

        const u32 other = threadIdx.x % kMostClusterGroups;
        const Report report = other < cluster ? reports[parity][other] : Report{};
        const float inverse_width = 1.0F / static_cast<u32>(problem.width);
        const float gap = report.mean - own_mean;
        const float shift =
            ThreadPlace::sum_within(gap * report.length, kMostClusterGroups) * inverse_width;
        const float variance =
            ThreadPlace::sum_within(report.squares + (gap - shift) * (gap - shift) * report.length,
                                    kMostClusterGroups) *
            inverse_width;
        slice.subtract(shift);
        slice.store(y + start, rsqrtf(variance + problem.epsilon), own_gamma, own_beta);
        if (rank == 0 && threadIdx.x == 0) {
            means[problem.rows.first + row] = origin.z() + (own_mean + shift);
            variances[problem.rows.first + row] = variance;
        }
        row = next;
        next = reports[parity][0].ticket + 2 * clusters;
    }
}
#endif

template <class Element, bool Ragged>
__global__ void __launch_bounds__(kGroupThreads, 1)
    normalise_in_clusters(const __grid_constant__ ClusterArguments<Element> arguments) {
#if __CUDA_ARCH__ >= 900
    normalise_segments<Element, Ragged>(arguments);
#endif
}

template <class Element>
std::optional<Task> typed_task(Device& device, const Launch& launch, Buffers buffers) {
    constexpr u32 kPackSize = Pack<Element>::kSize;
    const auto problem = launch.params.as<DeepNormParams>();
    const u64 cluster = ceil_div(problem.width, kPacks * kPackSize * kGroupThreads);
    Grid grid{.function = reinterpret_cast<const void*>(
                  problem.width % kPackSize != 0 ? normalise_in_clusters<Element, true>
                                                 : normalise_in_clusters<Element, false>),
              .groups = static_cast<u32>(cluster),
              .threads = kGroupThreads,
              .shared_bytes = 2 * kPacks * kGroupThreads * sizeof(Pack<Element>),
              .cluster = static_cast<u32>(cluster)};
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, grid.function), "cudaFuncGetAttributes");
    if (attributes.ptxVersion < 90 ||
        cluster > std::min<u64>(launch.shape.groups, kMostClusterGroups)) {
        return {};
    }
    grid.allow_shared_bytes();
    check(cudaFuncSetAttribute(grid.function, cudaFuncAttributeNonPortableClusterSizeAllowed, 1),
          "cudaFuncSetAttribute");
    // A cluster that had to wait for another to finish would hold its first two rows back.
    const u64 resident =
        cluster == 1 ? device.info.compute_units : grid.resident_clusters(device.stream);
    grid.groups *= std::min(launch.shape.groups / cluster, resident);
    if (grid.groups == 0) {
        return {};
    }
    const auto counter = std::make_shared<Memory>(device, sizeof(u32));
    counter->fill(std::byte{0});
    const ClusterArguments<Element> arguments{
        problem,
        pointer<Element>(buffers[0]),
        pointer<Element>(buffers[1]),
        pointer<Element>(buffers[2]),
        pointer<Element>(buffers[3]),
        pointer<Element>(buffers[4]),
        pointer<float>(buffers[5]),
        pointer<float>(buffers[6]),
        pointer<u32>(counter.get()),
        grid.cluster,
        static_cast<u32>(round_up(ceil_div(problem.width, cluster), 128 / sizeof(Element)))};
    return Task{[grid, arguments, counter, &device] { grid.launch(device.stream, arguments); }};
}

}  // namespace

std::optional<Task> cluster_task(Device& device, const Launch& launch, Buffers buffers) {
    if (launch.kernel.has("fp32")) {
        return typed_task<float>(device, launch, buffers);
    }
    if (launch.kernel.has("fp16")) {
        return typed_task<__half>(device, launch, buffers);
    }
    return typed_task<__nv_bfloat16>(device, launch, buffers);
}

}  // namespace bench4xpu::cuda::deepnorm

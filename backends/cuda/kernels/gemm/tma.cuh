// Hopper's tensor copy engine (TMA), and the barriers in shared memory on which it reports.
// Addresses are those of shared memory. A pair is a cluster of two groups.
#pragma once

#include <cuda.h>

#include <cstdint>

namespace bench4xpu::cuda::gemm {

__device__ __forceinline__ void barrier_create(std::uint32_t barrier, std::uint32_t arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals));
}

/// Makes new barriers known to the copy engine, and to the partner after `sync_pair`.
__device__ __forceinline__ void publish_barriers() {
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

/// Returns once the phase of this parity has completed. On a new barrier, parity 1 has.
__device__ __forceinline__ void barrier_wait(std::uint32_t barrier, std::uint32_t parity) {
    asm volatile(
        "{ .reg .pred done;\n"
        "again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
        "@!done bra again; }" ::"r"(barrier),
        "r"(parity)
        : "memory");
}

__device__ __forceinline__ void barrier_arrive(std::uint32_t barrier) {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier) : "memory");
}

/// Arrives at the same barrier in one group of the pair.
__device__ __forceinline__ void barrier_arrive_in(std::uint32_t barrier, std::uint32_t rank) {
    asm volatile(
        "{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1;\n"
        "mbarrier.arrive.shared::cluster.b64 _, [remote]; }" ::"r"(barrier),
        "r"(rank)
        : "memory");
}

/// A warp arrives at the same barrier in the first `groups` of the pair, without a branch.
__device__ __forceinline__ void barrier_arrive_in_first(std::uint32_t barrier,
                                                        std::uint32_t groups) {
    asm volatile(
        "{ .reg .pred arrives; .reg .b32 remote; setp.lt.u32 arrives, %1, %2;\n"
        "mapa.shared::cluster.u32 remote, %0, %1;\n"
        "@arrives mbarrier.arrive.shared::cluster.b64 _, [remote]; }" ::"r"(barrier),
        "r"(threadIdx.x % 32), "r"(groups)
        : "memory");
}

/// Arrives, and holds the phase open until this many bytes have landed.
__device__ __forceinline__ void barrier_expect(std::uint32_t barrier, std::uint32_t bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
                 : "memory");
}

/// Orders this thread's writes to shared memory before the copy engine's next use of it.
__device__ __forceinline__ void publish_to_tma() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

__device__ __forceinline__ void sync_pair() {
    asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

__device__ __forceinline__ void sync_warpgroup(std::uint32_t warpgroup) {
    asm volatile("bar.sync %0, 128;" ::"r"(warpgroup + 1) : "memory");
}

__device__ __forceinline__ void tma_prefetch(const CUtensorMap& map) {
    asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

/// The first element of a box. Loads give zeros past the tensor's edges, and stores stop there.
struct Box {
    std::uint32_t column;
    std::uint32_t row;
    std::uint32_t matrix;
};

__device__ __forceinline__ void tma_load(std::uint32_t to, const CUtensorMap& map, Box box,
                                         std::uint32_t barrier, std::uint64_t policy) {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".L2::cache_hint [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(to),
        "l"(&map), "r"(box.column), "r"(box.row), "r"(box.matrix), "r"(barrier), "l"(policy)
        : "memory");
}

/// One read from L2 that lands, and is reported, in both groups of the pair.
__device__ __forceinline__ void tma_load_for_pair(std::uint32_t to, const CUtensorMap& map, Box box,
                                                  std::uint32_t barrier, std::uint64_t policy) {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".multicast::cluster.L2::cache_hint [%0], [%1, {%2, %3, %4}], [%5], %6, %7;" ::"r"(to),
        "l"(&map), "r"(box.column), "r"(box.row), "r"(box.matrix), "r"(barrier),
        "h"(std::uint16_t{0b11}), "l"(policy)
        : "memory");
}

__device__ __forceinline__ void tma_store(const CUtensorMap& map, Box box, std::uint32_t from) {
    asm volatile(
        "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];"
        "cp.async.bulk.commit_group;" ::"l"(&map),
        "r"(box.column), "r"(box.row), "r"(box.matrix), "r"(from)
        : "memory");
}

/// Waits until at most kPending of this thread's stores are still reading shared memory.
template <int kPending>
__device__ __forceinline__ void tma_wait_for_stores() {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(kPending) : "memory");
}

}  // namespace bench4xpu::cuda::gemm

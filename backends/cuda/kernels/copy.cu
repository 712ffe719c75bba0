// Tuned copy. A tile is one, two or four 16-byte words for each thread of a group. DRAM limits it,
// and does best with some 32 KB in flight on each multiprocessor: more than that loses 2 to 4%.
#include "backends/cuda/kernels/tickets.cuh"
#include "core/arithmetic.hpp"
#include "workloads/copy/params.h"

namespace bench4xpu::cuda {
namespace {

/// Smaller tiles would queue up at the counter, and so are dealt in turn.
constexpr std::uint64_t kLeastTicketWords = 256;

template <u32 Words, bool Ticketed>
__global__ void copy_tiles(Job job, CopyParams params, const uint4* __restrict__ source,
                           uint4* __restrict__ target, u32* counter) {
    __shared__ u32 tickets[2];
    const u64 words = params.bytes / sizeof(uint4);
    const u32 tile_words = Words * blockDim.x;
    const u64 tiles = (words + tile_words - 1) / tile_words;
    u32 parity = 0;
    for (u64 tile = blockIdx.x; tile < tiles; parity ^= 1U) {
        const u32 ticket = Ticketed && threadIdx.x == 0 ? draw_ticket(counter, tiles) : 0;
        const u64 first = tile * tile_words + threadIdx.x;
        uint4 held[Words];
#pragma unroll
        for (u32 word = 0; word < Words; ++word) {
            held[word] = source[min(first + word * blockDim.x, words - 1)];
        }
#pragma unroll
        for (u32 word = 0; word < Words; ++word) {
            if (first + word * blockDim.x < words) {
                target[first + word * blockDim.x] = held[word];
            }
        }
        if constexpr (Ticketed) {
            if (threadIdx.x == 0) {
                tickets[parity] = ticket;
            }
            __syncthreads();
            tile = tickets[parity];
        }
        tile += gridDim.x;
    }
    if (job_slot(job) == 0) {
        for (u64 byte = words * sizeof(uint4); byte < params.bytes; ++byte) {
            reinterpret_cast<u8*>(target)[byte] = reinterpret_cast<const u8*>(source)[byte];
        }
    }
}

auto copy_function(const DeviceInfo& device, const Shape& shape) {
    const std::uint64_t words = ceil_div(device.compute_units * 1800, shape.jobs());
    if (words == 1 && shape.threads >= 2 * kLeastTicketWords) {
        return copy_tiles<1, true>;
    }
    if (words <= 2 && 2 * shape.threads >= kLeastTicketWords) {
        return copy_tiles<2, true>;
    }
    return 4 * shape.threads >= kLeastTicketWords ? copy_tiles<4, true> : copy_tiles<4, false>;
}

const Registration kTunedCopy("copy", Variant::Tuned, [](Device& device, const KernelName&) {
    return Kernel{job_kernel(device, copy_tiles<4, true>).info,
                  [&device](const Launch& launch, Buffers buffers) {
                      return ticket_task(device, copy_function(device.info, launch.shape),
                                         launch.params.as<CopyParams>(), launch, buffers);
                  }};
});

}  // namespace
}  // namespace bench4xpu::cuda

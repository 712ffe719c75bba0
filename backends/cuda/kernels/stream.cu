// Tuned stream, 16 bytes to a load and four loads in flight for each array. While the arrays fit
// the caches, one group on each multiprocessor passes over a part of its own. Past them, each tile
// of each pass is a group, which the hardware hands out in order: that keeps DRAM's pages open and
// leaves no multiprocessor idle at the end.
#include <utility>

#include "backends/cuda/runtime.hpp"
#include "core/arithmetic.hpp"
#include "workloads/stream/mode.hpp"
#include "workloads/stream/params.h"

namespace bench4xpu::cuda {
namespace {

constexpr u32 kStreamInFlight = 4;
constexpr u32 kResidentThreads = 1024;
constexpr u32 kTileThreads = 256;
/// What a group holds in flight, and any multiprocessor's first level has room for.
constexpr u64 kL1PartBytes = kResidentThreads * kStreamInFlight * sizeof(float4);

struct StreamArrays {
    const float4* a;
    const float4* b;
    float4* c;
    u32* total;
};

template <StreamMode Mode>
__device__ __forceinline__ u32 stream_word(const StreamParams& params, float4 a, float4 b,
                                           float4* c) {
    if constexpr (Mode == StreamMode::Read) {
        return __float_as_uint(a.x) + __float_as_uint(a.y) + __float_as_uint(a.z) +
               __float_as_uint(a.w);
    } else if constexpr (Mode == StreamMode::Dot) {
        // Adding 1.5 x 2^23 leaves a whole number in the low bits, with no conversion.
        const float sum = fmaf(a.x, b.x, fmaf(a.y, b.y, fmaf(a.z, b.z, fmaf(a.w, b.w, 0x1.8p23F))));
        return __float_as_uint(sum) - 0x4B400000U;
    } else {
        const float fill = params.fill;
        const float scale = params.scale;
        *c = Mode == StreamMode::Write  ? float4{fill, fill, fill, fill}
             : Mode == StreamMode::Copy ? a
                                        : float4{fmaf(scale, b.x, a.x), fmaf(scale, b.y, a.y),
                                                 fmaf(scale, b.z, a.z), fmaf(scale, b.w, a.w)};
        return 4;
    }
}

/// Group g takes part `g % parts`, of `part_words`, and passes over it `params.passes` times.
template <StreamMode Mode, u32 Threads, bool ThroughL1>
__global__ __launch_bounds__(Threads) void stream_parts(StreamParams params, StreamArrays arrays,
                                                        u32 parts, u64 part_words) {
    const u64 first = blockIdx.x % parts * part_words;
    const u64 end = min(first + part_words, params.blocks * (kStreamBlock / 4));
    const auto load = [](const float4* from) { return ThroughL1 ? __ldca(from) : __ldcg(from); };
    u32 sum = 0;
    const auto visit = [&](u64 at, u32 left) {
        float4 a[kStreamInFlight]{};
        float4 b[kStreamInFlight]{};
#pragma unroll
        for (u32 word = 0; word < kStreamInFlight; ++word) {
            if (inputs_of(Mode) > 0 && word * Threads < left) {
                a[word] = load(arrays.a + at + word * Threads);
            }
            if (inputs_of(Mode) > 1 && word * Threads < left) {
                b[word] = load(arrays.b + at + word * Threads);
            }
        }
#pragma unroll
        for (u32 word = 0; word < kStreamInFlight; ++word) {
            if (word * Threads < left) {
                sum += stream_word<Mode>(params, a[word], b[word], arrays.c + at + word * Threads);
            }
        }
    };
    const u64 own = first + threadIdx.x;
    const u32 passes = params.passes;
    const u32 zero = params.zero;
    if constexpr (ThroughL1) {
        // One visit is a pass, and issuing instructions is nearly the limit. A load that is
        // predicated off would be issued too, so each count of words has a loop of its own.
        const u32 own_words = own < end ? (end - own + Threads - 1) / Threads : 0;
#pragma unroll
        for (u32 words = 1; words <= kStreamInFlight; ++words) {
            if (words == own_words) {
                u64 at = own;
#pragma unroll 4
                for (u32 pass = 0; pass < passes; ++pass, at += zero) {
                    visit(at, words * Threads);
                }
            }
        }
    } else {
        for (u32 pass = 0; pass < passes; ++pass) {
#pragma unroll 1
            for (u64 at = own + (pass & zero); at < end; at += kStreamInFlight * Threads) {
                visit(at, min(end - at, u64{UINT32_MAX}));
            }
        }
    }
    __shared__ u32 warp_sums[Threads / 32];
    const auto warp_sum = [](u32 value) {
        for (int lanes = 16; lanes > 0; lanes /= 2) {
            value += __shfl_xor_sync(~0U, value, lanes);
        }
        return value;
    };
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0) {
        warp_sums[threadIdx.x / 32] = sum;
    }
    __syncthreads();
    if (threadIdx.x < 32) {
        sum = warp_sum(threadIdx.x < Threads / 32 ? warp_sums[threadIdx.x] : 0);
        if (threadIdx.x == 0) {
            atomicAdd(arrays.total, sum);
        }
    }
}

using StreamFunction = void (*)(StreamParams, StreamArrays, u32, u64);

template <StreamMode Mode>
StreamFunction stream_function(u32 threads, bool through_l1) {
    return threads == kTileThreads ? stream_parts<Mode, kTileThreads, false>
           : through_l1            ? stream_parts<Mode, kResidentThreads, !has_output(Mode)>
                                   : stream_parts<Mode, kResidentThreads, false>;
}

Task stream_task(Device& device, const Launch& launch, Buffers buffers) {
    auto params = launch.params.as<StreamParams>();
    const StreamMode mode = stream_mode_of(launch.kernel);
    const DeviceInfo& info = device.info;
    const u64 words = params.blocks * (kStreamBlock / 4);
    const u64 bytes = words * sizeof(float4) * arrays_of(mode);
    // The first levels together can hold most of the second, which would then never be measured.
    // Stores go through to the second whatever their size.
    const u64 l1_bytes =
        has_output(mode) ? 0 : std::min(launch.shape.groups * kL1PartBytes, info.cache_bytes / 4);

    u64 parts = launch.shape.groups;
    u64 part_words = round_up(ceil_div(words, parts), 32);
    u64 groups = parts;
    u32 threads = kResidentThreads;
    const u64 tiles = ceil_div(words, kTileThreads * kStreamInFlight);
    if (bytes > 2 * info.cache_bytes && parts == info.compute_units &&
        tiles * params.passes <= info.max_groups) {
        threads = kTileThreads;
        part_words = kTileThreads * kStreamInFlight;
        parts = tiles;
        groups = tiles * std::exchange(params.passes, 1);
    }
    const auto function = (mode == StreamMode::Read    ? stream_function<StreamMode::Read>
                           : mode == StreamMode::Write ? stream_function<StreamMode::Write>
                           : mode == StreamMode::Copy  ? stream_function<StreamMode::Copy>
                           : mode == StreamMode::Triad
                               ? stream_function<StreamMode::Triad>
                               : stream_function<StreamMode::Dot>)(threads, bytes <= l1_bytes);
    const StreamArrays arrays{pointer<float4>(buffers[0]), pointer<float4>(buffers[1]),
                              pointer<float4>(buffers[2]), pointer<u32>(buffers[3])};
    return {.enqueue =
                [=, &device] {
                    function<<<groups, threads, 0, device.stream>>>(params, arrays, parts,
                                                                    part_words);
                    check(cudaGetLastError(), "kernel launch");
                },
            .details =
                [levels = std::vector<u64>{l1_bytes, info.cache_bytes}] {
                    return Fields{{"cache_levels", levels}};
                }};
}

const Registration kTunedStream("stream", Variant::Tuned, [](Device& device, const KernelName&) {
    return Kernel{{.max_threads = kResidentThreads, .group_threads = kResidentThreads},
                  std::bind_front(stream_task, std::ref(device))};
});

}  // namespace
}  // namespace bench4xpu::cuda

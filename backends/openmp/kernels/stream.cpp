// Tuned stream. Each core passes over a part of its own in the widest vectors, with streaming
// stores where the arrays outgrow the cache. The level that holds the arrays limits it.
#include "backends/openmp/stream.hpp"

#include "backends/openmp/runtime.hpp"
#include "workloads/stream/mode.hpp"
#include "workloads/stream/params.h"

namespace bench4xpu::openmp {
namespace {

struct StreamArrays {
    const float* a;
    const float* b;
    float* c;
};

/// One pass over at most kStreamExactSum elements. Gives lanes that add up to its part of the
/// total.
template <StreamMode Mode, bool Far>
[[gnu::always_inline]] inline Vector<u32> stream_part(const StreamParams& params,
                                                      StreamArrays arrays, Range part) {
    using Reals = Vector<float>;
    constexpr std::size_t kChains = 4;
    constexpr std::size_t kAheadBytes = 4096;
    // Beside streaming stores, it is faster to leave every other line to the hardware.
    constexpr std::size_t kPrefetchStep = (has_output(Mode) ? 2 : 1) * kCacheLineBytes;
    // On a Zen 3, which stands for the CPUs with no AVX-512, prefetches only slow down pure reads.
    constexpr bool kPrefetches = Far && (has_output(Mode) || kVectorBytes == 64);
    const Reals fill = Reals{} + params.fill;
    const Reals scale = Reals{} + params.scale;
    Vector<u32> sums[kChains]{};
    Reals products[kChains]{};
#pragma GCC unroll 2
    for (std::uint64_t block = part.first; block < part.end; block += kStreamBlock) {
#pragma GCC unroll 16
        for (std::size_t vector = 0; vector < kStreamBlock / kLanes<float>; ++vector) {
            const std::uint64_t at = block + vector * kLanes<float>;
            const auto load = [&](const float* array) {
                if (kPrefetches && vector * kVectorBytes % kPrefetchStep == 0) {
                    prefetch_ahead(array + at, kAheadBytes);
                }
                return load_lanes<Reals>(array + at);
            };
            if constexpr (Mode == StreamMode::Read) {
                sums[vector % kChains] += reinterpret_cast<Vector<u32>>(load(arrays.a));
            } else if constexpr (Mode == StreamMode::Dot) {
                products[vector % kChains] += load(arrays.a) * load(arrays.b);
            } else if constexpr (Mode == StreamMode::Write) {
                store_lanes<Far>(arrays.c + at, fill);
            } else if constexpr (Mode == StreamMode::Copy) {
                store_lanes<Far>(arrays.c + at, load(arrays.a));
            } else {
                store_lanes<Far>(arrays.c + at, load(arrays.a) + scale * load(arrays.b));
            }
        }
        if constexpr (has_output(Mode)) {
            asm volatile("" : : : "memory");  // or the loop may become a call to memcpy
        }
    }
    if constexpr (Mode == StreamMode::Dot) {
        const Reals sum = (products[0] + products[1]) + (products[2] + products[3]);
        return reinterpret_cast<Vector<u32>>(__builtin_convertvector(sum, Vector<i32>));
    }
    return has_output(Mode) ? Vector<u32>{static_cast<u32>(part.end - part.first)}
                            : (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

template <StreamMode Mode, bool Far>
u32 stream_passes(const StreamParams params, StreamArrays arrays, Range blocks) {
    const std::uint64_t end = blocks.end * kStreamBlock;
    Vector<u32> lanes{};
    for (std::uint64_t pass = 0; pass < params.passes; ++pass) {
        for (auto first = blocks.first * kStreamBlock; first < end; first += kStreamExactSum) {
            lanes += stream_part<Mode, Far>(params, arrays,
                                            {first, std::min(first + kStreamExactSum, end)});
        }
        // Keeps the passes apart. Inside one, it would keep the sums out of registers.
        asm volatile("" : : : "memory");
    }
    finish_streaming();
    u32 total = 0;
    for (std::size_t lane = 0; lane < kLanes<u32>; ++lane) {
        total += lanes[lane];
    }
    return total;
}

template <bool Far>
auto stream_function(StreamMode mode) {
    using enum StreamMode;
    return std::array{stream_passes<Read, Far>, stream_passes<Write, Far>, stream_passes<Copy, Far>,
                      stream_passes<Triad, Far>, stream_passes<Dot, Far>}
        .at(static_cast<std::size_t>(mode));
}

Task stream_task(Device& device, const Launch& launch, Buffers buffers) {
    const auto params = launch.params.as<StreamParams>();
    const StreamMode mode = stream_mode_of(launch.kernel);
    // A last level that takes what the second evicts adds to its room.
    std::vector<std::uint64_t> levels = device.all_caches;
    if (levels.size() == 3) {
        levels[2] += levels[1];
    }
    const bool far = params.blocks * kStreamBlock * sizeof(float) * arrays_of(mode) >
                     std::max(device.info.cache_bytes, levels.empty() ? 0 : levels.back());
    const auto passes = far ? stream_function<true>(mode) : stream_function<false>(mode);
    const StreamArrays arrays{pointer<float>(buffers[0]), pointer<float>(buffers[1]),
                              pointer<float>(buffers[2])};
    return {.enqueue =
                [=, &device, groups = launch.shape.groups, total = pointer<u32>(buffers[3])] {
                    device.parallel(groups, [&](std::uint64_t thread, std::uint64_t team) {
                        atomic_add_u32(total, passes(params, arrays,
                                                     piece_of({0, params.blocks}, thread, team)));
                    });
                },
            .details =
                [levels, &device] {
                    return Fields{{"team", device.last_team}, {"cache_levels", levels}};
                }};
}

const Registration kTunedStream("stream", Variant::Tuned, [](Device& device, const KernelName&) {
    return Kernel{{}, std::bind_front(stream_task, std::ref(device))};
});

}  // namespace
}  // namespace bench4xpu::openmp

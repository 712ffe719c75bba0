// Tuned copy. A group moves one run of whole cache lines, with streaming stores where the arrays
// outgrow the cache. Its threads add nothing: one core's outstanding misses are the limit, and in
// the end DRAM.
#include "workloads/copy/params.h"

#include "backends/openmp/runtime.hpp"
#include "backends/openmp/stream.hpp"

namespace bench4xpu::openmp {
namespace {

template <bool Streaming>
void copy_lines(const std::byte* source, std::byte* target, Range lines) {
    // The hardware prefetcher stops at each page's end, where a second stream keeps memory busy.
    constexpr std::uint64_t kStreams = 2;
    constexpr std::uint64_t kAheadBytes = 2048;
    const auto copy_line = [&](std::uint64_t line) {
        const std::uint64_t first = line * kCacheLineBytes;
        prefetch_ahead(source + first, kAheadBytes);
        for (std::uint64_t byte = 0; byte < kCacheLineBytes; byte += kVectorBytes) {
            store_lanes<Streaming>(target + first + byte,
                                   load_lanes<Vector<float>>(source + first + byte));
        }
    };
    // An odd length keeps the streams out of each other's cache sets.
    const std::uint64_t even_share = (lines.end - lines.first) / kStreams;
    const std::uint64_t length = even_share < 64 ? 0 : (even_share - 17) / 32 * 32 + 17;
    for (std::uint64_t line = lines.first; line < lines.first + length; ++line) {
        for (std::uint64_t stream = 0; stream < kStreams; ++stream) {
            copy_line(line + stream * length);
        }
    }
    for (std::uint64_t line = lines.first + kStreams * length; line < lines.end; ++line) {
        copy_line(line);
    }
    finish_streaming();
}

Task copy_task(Device& device, const Launch& launch, Buffers buffers) {
    const std::uint64_t bytes = launch.params.as<CopyParams>().bytes;
    const auto copy = 2 * bytes > device.info.cache_bytes ? copy_lines<true> : copy_lines<false>;
    const auto* source = pointer<const std::byte>(buffers[0]);
    auto* target = pointer<std::byte>(buffers[1]);
    return {[=, &device, groups = launch.shape.groups] {
        const Range lines{0, bytes / kCacheLineBytes};
        device.for_each_group(groups, [&](std::uint64_t group) {
            copy(source, target, piece_of(lines, group, groups));
        });
        const std::uint64_t tail = lines.end * kCacheLineBytes;
        std::copy(source + tail, source + bytes, target + tail);
    }};
}

const Registration kTunedCopy("copy", Variant::Tuned, [](Device& device, const KernelName&) {
    KernelInfo info = device.any_shape();
    info.lanes = 1;
    return Kernel{info, std::bind_front(copy_task, std::ref(device))};
});

}  // namespace
}  // namespace bench4xpu::openmp

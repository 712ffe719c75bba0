// Tuned ceil. A group's threads are a vector's lanes, and each advances eight of its values side by
// side, to cover the latency of an add and a rounding. The rounding unit limits it.
#include <array>

#include "backends/openmp/runtime.hpp"
#include "backends/openmp/vector.hpp"
#include "workloads/ceil/params.h"

namespace bench4xpu::openmp {
namespace {

constexpr std::size_t kCeilChains = 8;
using CeilBatch = std::array<float, kCeilChains * kLanes<float>>;

CeilBatch ceil_passes(CeilBatch batch, std::uint32_t passes, float step) {
    for (std::uint32_t pass = 0; pass < passes; ++pass) {
        for (float& value : batch) {
            value = std::ceil(value + step);
        }
    }
    return batch;
}

void ceil_piece(const CeilParams& params, float* values, Range piece, std::uint64_t threads) {
    const std::uint64_t most = kCeilChains * std::min<std::uint64_t>(threads, kLanes<float>);
    for (std::uint64_t first = piece.first; first < piece.end; first += most) {
        const std::uint64_t count = std::min(most, piece.end - first);
        CeilBatch batch{};
        std::copy_n(values + first, count, batch.begin());
        batch = ceil_passes(batch, params.passes, params.step);
        std::copy_n(batch.begin(), count, values + first);
    }
}

Task ceil_task(Device& device, const Launch& launch, Buffers buffers) {
    return {[&device, params = launch.params.as<CeilParams>(), shape = launch.shape,
             values = pointer<float>(buffers[0])] {
        device.for_each_group(shape.groups, [&](std::uint64_t group) {
            ceil_piece(params, values, piece_of(params.elements, group, shape.groups),
                       shape.threads);
        });
    }};
}

const Registration kTunedCeil("ceil", Variant::Tuned, [](Device& device, const KernelName&) {
    return Kernel{device.any_shape(), std::bind_front(ceil_task, std::ref(device))};
});

}  // namespace
}  // namespace bench4xpu::openmp

// Streams whose kernels run on only some of a device's SMs, by way of green contexts.
// Memory, events and loaded kernels are those of the whole device.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "backends/cuda/runtime.hpp"

namespace bench4xpu::cuda {

struct ConfinedStream {
    std::shared_ptr<CUstream_st> stream;  ///< keeps its green context alive
    std::uint64_t sms = 0;                ///< as granted, which can be more than was asked for
};

/// Partitions come in multiples of this many SMs; 0 where the toolkit or the driver has none.
std::uint64_t partition_step(const Device& device);

/// Disjoint partitions of at least these sizes, as `Context::partition` describes them.
std::vector<ConfinedStream> confine(const Device& device, std::span<const std::uint64_t> sms);

}  // namespace bench4xpu::cuda

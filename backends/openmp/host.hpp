// What this process may use of the machine, within its affinity mask and its container's limits.
#pragma once

#include <cstdint>
#include <string>

#include "core/device.hpp"

namespace bench4xpu::openmp {

struct InstructionSet {
    std::string name;
    std::uint64_t float_lanes = 1;
};

/// The one that this module's kernels were compiled for.
InstructionSet instruction_set();

DeviceInfo describe_host();

}  // namespace bench4xpu::openmp

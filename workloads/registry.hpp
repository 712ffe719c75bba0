// Every workload, in the order of the list in workloads/CMakeLists.txt.
#pragma once

#include <string_view>
#include <vector>

#include "core/workload.hpp"

namespace bench4xpu {

const std::vector<Workload>& workloads();

/// By name or alias. Throws an InputError that lists the names.
const Workload& find_workload(std::string_view name);

}  // namespace bench4xpu

// Calls into aclnn, CANN's operator library. An operator takes the whole device.
#pragma once

#include <aclnn/acl_meta.h>

#include <functional>
#include <memory>
#include <vector>

#include "backends/ascend/runtime.hpp"

namespace bench4xpu::ascend {

using Extents = std::vector<std::uint64_t>;
using TensorView = std::shared_ptr<aclTensor>;

enum class LastAxes { AsStored, Swapped };

/// Describes dense row-major memory to aclnn. `stored` are its extents in memory.
TensorView view_of(Buffer* buffer, aclDataType type, const Extents& stored,
                   LastAxes last_axes = LastAxes::AsStored);

/// The type that the kernel's tag names. Throws Unsupported for one that the device lacks.
aclDataType data_type(const KernelName& name);

/// aclnn's two phases. The first makes an executor, and the second uses it up.
struct Operator {
    const char* name;
    std::function<aclnnStatus(std::uint64_t* workspace_bytes, aclOpExecutor** executor)> prepare;
    aclnnStatus (*launch)(void*, std::uint64_t, aclOpExecutor*, aclrtStream);
    std::function<void()> after = {};  ///< as Task's
};

/// All of the kernel's tasks share one workspace. A sample's first executor is made outside the
/// clock, and any more while the device runs.
Kernel operator_kernel(const Device& device,
                       std::function<Operator(const Launch&, Buffers)> describe);

}  // namespace bench4xpu::ascend

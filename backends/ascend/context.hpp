// One opened Ascend device: a stream, timed between two events.
#pragma once

#include <memory>

#include "core/backend.hpp"

namespace bench4xpu::ascend {

std::unique_ptr<Context> open_context(DeviceInfo info, int index);

}  // namespace bench4xpu::ascend

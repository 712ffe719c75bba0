// The first argument that a backend passes to a portable kernel.
#pragma once

#include "core/launch.hpp"
#include "core/portable/portable.h"

namespace bench4xpu {

inline Job first_job_of(const Shape& shape) {
    return {shape.first_job, shape.total_jobs(), 0};
}

}  // namespace bench4xpu

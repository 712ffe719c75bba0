// The parameters of the kernel `launch`, whose one buffer holds a u32 counter for each job.
#pragma once

#include "core/portable/portable.h"

B4X_NAMESPACE_BEGIN

typedef struct {
    u32 increment;
} LaunchParams;

B4X_NAMESPACE_END

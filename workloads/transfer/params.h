// The parameters of the task `transfer`, whose buffers are a source and a target on the device.
// It moves the one into the other by way of host memory, and only one of the two legs is timed.
#pragma once

#include "core/portable/portable.h"

B4X_NAMESPACE_BEGIN

typedef struct {
    u64 bytes;
    bool to_device;  ///< the timed leg
    bool pinned;
} TransferParams;

B4X_NAMESPACE_END

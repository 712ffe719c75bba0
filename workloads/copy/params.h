// The parameters of the kernel `copy`, whose buffers are the source and the target.
#pragma once

#include "core/portable/range.h"

B4X_NAMESPACE_BEGIN

typedef struct {
    u64 bytes;        ///< any number: a tail that fills no word is copied too
    Dealing dealing;  ///< for the plain kernel
} CopyParams;

B4X_NAMESPACE_END

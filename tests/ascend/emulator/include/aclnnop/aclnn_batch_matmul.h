// [batch, m, k] times [batch, k, n] in floating point.
#pragma once

#include "aclnn/acl_meta.h"

extern "C" {

aclnnStatus aclnnBatchMatMulGetWorkspaceSize(const aclTensor* a, const aclTensor* b, aclTensor* c,
                                             std::int8_t cube_math_type,
                                             std::uint64_t* workspace_bytes,
                                             aclOpExecutor** executor);
aclnnStatus aclnnBatchMatMul(void* workspace, std::uint64_t workspace_bytes,
                             aclOpExecutor* executor, aclrtStream stream);
}

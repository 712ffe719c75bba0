// DeepNorm as an operator. Unlike the kernel API's, its `rstd` is 1 / sqrt(variance + epsilon).
#pragma once

#include "aclnn/acl_meta.h"

extern "C" {

aclnnStatus aclnnDeepNormGetWorkspaceSize(const aclTensor* x, const aclTensor* gx,
                                          const aclTensor* beta, const aclTensor* gamma,
                                          double alpha, double epsilon, const aclTensor* mean,
                                          const aclTensor* rstd, const aclTensor* y,
                                          std::uint64_t* workspace_bytes, aclOpExecutor** executor);
aclnnStatus aclnnDeepNorm(void* workspace, std::uint64_t workspace_bytes, aclOpExecutor* executor,
                          aclrtStream stream);
}

// The quantised product, of which only int8 x int8 to int32 is emulated.
#pragma once

#include "aclnn/acl_meta.h"

extern "C" {

aclnnStatus aclnnQuantMatmulV5GetWorkspaceSize(const aclTensor* a, const aclTensor* b,
                                               const aclTensor* a_scale, const aclTensor* b_scale,
                                               const aclTensor* c_scale, const aclTensor* a_offset,
                                               const aclTensor* b_offset, const aclTensor* c_offset,
                                               const aclTensor* bias, bool transpose_a,
                                               bool transpose_b, std::int64_t group_size,
                                               aclTensor* c, std::uint64_t* workspace_bytes,
                                               aclOpExecutor** executor);
aclnnStatus aclnnQuantMatmulV5(void* workspace, std::uint64_t workspace_bytes,
                               aclOpExecutor* executor, aclrtStream stream);
}

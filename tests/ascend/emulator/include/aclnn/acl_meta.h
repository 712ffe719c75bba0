// The operator library's tensors and executors.
#pragma once

#include "acl/acl.h"

struct aclTensor;
struct aclOpExecutor;
using aclnnStatus = std::int32_t;

extern "C" {

aclTensor* aclCreateTensor(const std::int64_t* view_extents, std::uint64_t view_rank,
                           aclDataType type, const std::int64_t* strides, std::int64_t offset,
                           aclFormat format, const std::int64_t* storage_extents,
                           std::uint64_t storage_rank, void* address);
aclnnStatus aclDestroyTensor(const aclTensor* tensor);
}

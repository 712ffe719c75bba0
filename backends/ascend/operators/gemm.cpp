// The vendor's GEMM, on the cube cores.
#include <aclnnop/aclnn_batch_matmul.h>
#include <aclnnop/aclnn_quant_matmul_v5.h>

#include "backends/ascend/operators/operator.hpp"
#include "workloads/gemm/params.h"

namespace bench4xpu::ascend {
namespace {

/// Values of `cubeMathType`. HF32 is Ascend's shortened fp32, and holds every tf32 value.
constexpr std::int8_t kKeepType = 0;
constexpr std::int8_t kUseHf32 = 3;

constexpr std::uint64_t kMostInt8Depth = 65535;

struct ProductExtents {
    explicit ProductExtents(const GemmParams& params)
        : a{params.batch, params.m, params.k},
          b{params.batch, params.n, params.k},
          c{params.batch, params.m, params.n} {}
    Extents a, b, c;
};

Operator real_product(aclDataType type, std::int8_t math, const ProductExtents& shape,
                      Buffers buffers) {
    return {"aclnnBatchMatMul",
            [math, a = view_of(buffers[0], type, shape.a),
             b = view_of(buffers[1], type, shape.b, LastAxes::Swapped),
             c = view_of(buffers[2], type, shape.c)](auto... outputs) {
                return aclnnBatchMatMulGetWorkspaceSize(a.get(), b.get(), c.get(), math,
                                                        outputs...);
            },
            aclnnBatchMatMul};
}

Operator int8_product(const Device& device, const ProductExtents& shape, Buffers buffers) {
    if (shape.a.back() > kMostInt8Depth) {
        throw Unsupported("aclnn's int8 product takes K up to " + std::to_string(kMostInt8Depth));
    }
    // With an int32 result the scale takes no part, but it must be there.
    const float one = 1;
    const auto scale_memory = std::make_shared<Memory>(device, sizeof one);
    scale_memory->write(0, std::as_bytes(std::span(&one, 1)));
    return {"aclnnQuantMatmulV5",
            [scale_memory, scale = view_of(scale_memory.get(), ACL_FLOAT, {1}),
             a = view_of(buffers[0], ACL_INT8, shape.a), b = view_of(buffers[1], ACL_INT8, shape.b),
             c = view_of(buffers[2], ACL_INT32, shape.c)](auto... outputs) {
                return aclnnQuantMatmulV5GetWorkspaceSize(
                    a.get(), b.get(), nullptr, scale.get(), nullptr, nullptr, nullptr, nullptr,
                    nullptr, /*transposeX1*/ false, /*transposeX2*/ true, /*groupSize*/ 0, c.get(),
                    outputs...);
            },
            aclnnQuantMatmulV5};
}

Kernel vendor_gemm(Device& device, const KernelName& name) {
    return operator_kernel(
        device, [&device, type = data_type(name)](const Launch& launch, Buffers buffers) {
            const ProductExtents shape(launch.params.as<GemmParams>());
            return type == ACL_INT8
                       ? int8_product(device, shape, buffers)
                       : real_product(type, launch.kernel.has("tf32") ? kUseHf32 : kKeepType, shape,
                                      buffers);
        });
}

const Registration kVendorGemm("gemm", Variant::Vendor, vendor_gemm);

}  // namespace
}  // namespace bench4xpu::ascend

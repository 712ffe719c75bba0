#include "backends/cuda/partitions.hpp"

#include <string>

#include "backends/cuda/driver.hpp"

namespace bench4xpu::cuda {

// Green contexts have had streams of their own since CUDA 12.5.
#if CUDA_VERSION >= 12050

namespace {

ConfinedStream green_stream(CUdevice device, std::span<CUdevResource> pieces) {
    CUdevResourceDesc description = nullptr;
    check(
        B4X_DRIVER_FUNCTION(cuDevResourceGenerateDesc)(&description, pieces.data(), pieces.size()),
        "cuDevResourceGenerateDesc");
    CUgreenCtx created = nullptr;
    check(B4X_DRIVER_FUNCTION(cuGreenCtxCreate)(&created, description, device,
                                                CU_GREEN_CTX_DEFAULT_STREAM),
          "cuGreenCtxCreate");
    const std::shared_ptr<CUgreenCtx_st> green(created, B4X_DRIVER_FUNCTION(cuGreenCtxDestroy));

    CUdevResource granted{};
    check(B4X_DRIVER_FUNCTION(cuGreenCtxGetDevResource)(created, &granted, CU_DEV_RESOURCE_TYPE_SM),
          "cuGreenCtxGetDevResource");
    CUstream stream = nullptr;
    check(B4X_DRIVER_FUNCTION(cuGreenCtxStreamCreate)(&stream, created, CU_STREAM_NON_BLOCKING, 0),
          "cuGreenCtxStreamCreate");
    const auto destroy = [green](CUstream finished) {
        cudaStreamSynchronize(finished);
        cudaStreamDestroy(finished);
    };
    return {{stream, destroy}, granted.sm.smCount};
}

/// Equal pieces of `sms` each, and last whatever is left over. Only pieces of one split can be
/// put together.
std::vector<CUdevResource> split_device(CUdevice device, std::uint64_t sms) {
    CUdevResource whole{};
    check(B4X_DRIVER_FUNCTION(cuDeviceGetDevResource)(device, &whole, CU_DEV_RESOURCE_TYPE_SM),
          "cuDeviceGetDevResource");
    unsigned count = whole.sm.smCount / sms;
    std::vector<CUdevResource> pieces(count);
    CUdevResource rest{};
    check(B4X_DRIVER_FUNCTION(cuDevSmResourceSplitByCount)(pieces.data(), &count, &whole, &rest, 0,
                                                           sms),
          "cuDevSmResourceSplitByCount");
    pieces.resize(count);
    if (rest.type == CU_DEV_RESOURCE_TYPE_SM && rest.sm.smCount > 0) {
        pieces.push_back(rest);
    }
    return pieces;
}

}  // namespace

std::uint64_t partition_step(const Device& device) {
    if (driver_version() < 12050) {
        return 0;
    }
    return device.architecture() >= 90 ? 8 : 4;
}

std::vector<ConfinedStream> confine(const Device& device, std::span<const std::uint64_t> sms) {
    if (!device.info.has("partitions")) {
        throw Unsupported("SM partitions need a whole device and a driver for CUDA 12.5 or later");
    }
    const std::uint64_t step = partition_step(device);
    const auto refuse = [&] {
        return Unsupported("these partitions do not fit " +
                           std::to_string(device.info.compute_units) + " SMs in steps of " +
                           std::to_string(step));
    };
    for (const std::uint64_t wanted : sms) {
        if (wanted == 0 || wanted > device.info.compute_units) {
            throw refuse();
        }
    }
    check(cudaSetDevice(device.index), "cudaSetDevice");
    CUdevice handle = 0;
    check(B4X_DRIVER_FUNCTION(cuDeviceGet)(&handle, device.index), "cuDeviceGet");

    // Small pieces leave more over, since each must lie within one cluster of SMs.
    const bool one_piece = sms.size() == 1 && sms[0] % step == 0;
    std::vector<CUdevResource> pieces = split_device(handle, one_piece ? sms[0] : step);
    std::vector<ConfinedStream> streams;
    auto next = pieces.begin();
    for (const std::uint64_t wanted : sms) {
        const auto first = next;
        for (std::uint64_t taken = 0; taken < wanted; taken += next++->sm.smCount) {
            if (next == pieces.end()) {
                throw refuse();
            }
        }
        streams.push_back(green_stream(handle, {first, next}));
    }
    return streams;
}

#else

std::uint64_t partition_step(const Device& /*device*/) {
    return 0;
}

std::vector<ConfinedStream> confine(const Device& /*device*/,
                                    std::span<const std::uint64_t> /*sms*/) {
    throw Unsupported("SM partitions need a build with CUDA 12.5 or later");
}

#endif

}  // namespace bench4xpu::cuda

// Copies between host and device memory. One leg is timed, and the other closes the round trip.
#include <algorithm>
#include <vector>

#include "backends/ascend/runtime.hpp"
#include "core/recipe.hpp"
#include "workloads/transfer/params.h"

namespace bench4xpu::ascend {
namespace {

std::shared_ptr<std::byte[]> host_memory(const Device& device, const TransferParams& params) {
    if (!params.pinned) {
        return std::make_shared<std::byte[]>(params.bytes);
    }
    void* pinned = nullptr;
    device.make_current();
    check(aclrtMallocHost(&pinned, params.bytes), "aclrtMallocHost");
    return {static_cast<std::byte*>(pinned), [&device](std::byte* memory) {
                device.drain();
                aclrtFreeHost(memory);
            }};
}

Task transfer_task(const Device& device, const Launch& launch, Buffers buffers) {
    const auto params = launch.params.as<TransferParams>();
    const auto memory = host_memory(device, params);
    const std::span host(memory.get(), params.bytes);
    Buffer* source = buffers[0];
    Buffer* target = buffers[1];
    const auto copy = [&device, memory, params](void* into, const void* from) {
        check(aclrtMemcpyAsync(
                  into, params.bytes, from, params.bytes,
                  params.to_device ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_HOST,
                  device.stream()),
              "aclrtMemcpyAsync");
    };
    if (params.to_device) {
        return {.enqueue = [=] { copy(address(target), host.data()); },
                .before = [=] { source->read(0, host); }};
    }
    return {.enqueue = [=] { copy(host.data(), address(source)); },
            .before = [=] { std::fill(host.begin(), host.end(), kPoison); },
            .after = [=] { target->write(0, host); }};
}

const Registration kTransfer("transfer", Variant::Tuned, [](Device& device, const KernelName&) {
    return Kernel{{}, [&device](const Launch& launch, Buffers buffers) {
                      return transfer_task(device, launch, buffers);
                  }};
});

}  // namespace
}  // namespace bench4xpu::ascend

// The timed leg of `transfer`: one asynchronous copy on the device's stream.
#include "backends/ascend/runtime.hpp"
#include "backends/transfer_task.hpp"

namespace bench4xpu::ascend {
namespace {

HostBytes pinned_bytes(const Device& device, std::uint64_t bytes) {
    void* pinned = nullptr;
    device.make_current();
    check(aclrtMallocHost(&pinned, bytes), "aclrtMallocHost");
    return {static_cast<std::byte*>(pinned), [&device](std::byte* memory) {
                device.drain();
                aclrtFreeHost(memory);
            }};
}

Task link_task(const Device& device, const Launch& launch, Buffers buffers) {
    const auto params = launch.params.as<TransferParams>();
    const HostBytes host =
        params.pinned ? pinned_bytes(device, params.bytes) : pageable_bytes(params.bytes);
    void* staging = host.get();
    void* into = params.to_device ? address(buffers[1]) : staging;
    const void* from = params.to_device ? staging : address(buffers[0]);
    return transfer_task(params, host, buffers, [=, &device] {
        check(aclrtMemcpyAsync(
                  into, params.bytes, from, params.bytes,
                  params.to_device ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_HOST,
                  device.stream()),
              "aclrtMemcpyAsync");
    });
}

const Registration kTransfer("transfer", Variant::Tuned, [](Device& device, const KernelName&) {
    return Kernel{{}, [&device](const Launch& launch, Buffers buffers) {
                      return link_task(device, launch, buffers);
                  }};
});

}  // namespace
}  // namespace bench4xpu::ascend

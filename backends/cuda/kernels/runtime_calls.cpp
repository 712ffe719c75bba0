// `transfer` and `launch` time the runtime's own calls, which leave nothing to tune.
#include "backends/cuda/runtime.hpp"
#include "backends/transfer_task.hpp"

namespace bench4xpu::cuda {
namespace {

HostBytes pinned_bytes(std::uint64_t bytes) {
    void* data = nullptr;
    check(cudaMallocHost(&data, bytes), "cudaMallocHost");
    return {static_cast<std::byte*>(data), cudaFreeHost};
}

Kernel transfer_kernel(Device& device, const KernelName& /*name*/) {
    return {
        {}, [&device](const Launch& launch, Buffers buffers) {
            const auto params = launch.params.as<TransferParams>();
            const HostBytes host = (params.pinned ? pinned_bytes : pageable_bytes)(params.bytes);
            std::byte* from = params.to_device ? host.get() : pointer<std::byte>(buffers[0]);
            std::byte* to = params.to_device ? pointer<std::byte>(buffers[1]) : host.get();
            const auto kind = params.to_device ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
            return transfer_task(params, host, buffers, [=, &device] {
                check(cudaMemcpyAsync(to, from, params.bytes, kind, device.stream),
                      "cudaMemcpyAsync");
            });
        }};
}

const Registration kPlainTransfer("transfer", Variant::Plain, transfer_kernel);
const Registration kTunedTransfer("transfer", Variant::Tuned, KernelTable<Device>::same_as_plain);
const Registration kTunedLaunch("launch", Variant::Tuned, KernelTable<Device>::same_as_plain);

}  // namespace
}  // namespace bench4xpu::cuda

// `transfer` and `launch` time the runtime's own calls, which leave nothing to tune.
// A CPU has no link to cross: a transfer is one core's memcpy, from pinned and pageable memory
// alike.
#include <cstring>

#include "backends/openmp/runtime.hpp"
#include "backends/transfer_task.hpp"

namespace bench4xpu::openmp {
namespace {

Kernel transfer_kernel(Device& device, const KernelName& /*name*/) {
    return {{}, [&device](const Launch& launch, Buffers buffers) {
                const auto params = launch.params.as<TransferParams>();
                const HostBytes host = pageable_bytes(params.bytes);
                std::byte* from = params.to_device ? host.get() : pointer<std::byte>(buffers[0]);
                std::byte* to = params.to_device ? pointer<std::byte>(buffers[1]) : host.get();
                return transfer_task(params, host, buffers, [=, &device] {
                    std::memcpy(to, from, params.bytes);
                    device.last_team = 1;
                });
            }};
}

const Registration kPlainTransfer("transfer", Variant::Plain, transfer_kernel);
const Registration kTunedTransfer("transfer", Variant::Tuned, KernelTable<Device>::same_as_plain);
const Registration kTunedLaunch("launch", Variant::Tuned, KernelTable<Device>::same_as_plain);

}  // namespace
}  // namespace bench4xpu::openmp

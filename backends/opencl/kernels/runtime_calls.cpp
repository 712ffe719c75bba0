// `transfer` and `launch` time the runtime's own calls, which leave nothing to tune.
#include "backends/opencl/runtime.hpp"
#include "backends/transfer_task.hpp"

namespace bench4xpu::opencl {
namespace {

/// OpenCL has no call for it, but drivers pin the buffers that they allocate on the host.
HostBytes pinned_bytes(Device& device, std::uint64_t bytes) {
    cl_int status = CL_SUCCESS;
    const cl::Buffer buffer(device.context, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &status);
    check(status, "clCreateBuffer");
    void* data = device.queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                               bytes, nullptr, nullptr, &status);
    check(status, "clEnqueueMapBuffer");
    return {static_cast<std::byte*>(data), [buffer, queue = device.queue](std::byte* mapped) {
                queue.enqueueUnmapMemObject(buffer, mapped);
                queue.finish();
            }};
}

Task link_task(Device& device, const Launch& launch, Buffers buffers) {
    const auto params = launch.params.as<TransferParams>();
    const HostBytes host =
        params.pinned ? pinned_bytes(device, params.bytes) : pageable_bytes(params.bytes);
    const cl::Buffer& buffer = handle_of(buffers[params.to_device ? 1 : 0]);
    return transfer_task(params, host, buffers, [=, &device, data = host.get()] {
        cl::Event event;
        if (params.to_device) {
            check(device.queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, params.bytes, data, nullptr,
                                                  &event),
                  "clEnqueueWriteBuffer");
        } else {
            check(device.queue.enqueueReadBuffer(buffer, CL_FALSE, 0, params.bytes, data, nullptr,
                                                 &event),
                  "clEnqueueReadBuffer");
        }
        device.track(event);
    });
}

Kernel transfer_kernel(Device& device, const KernelName& /*name*/) {
    return {{}, std::bind_front(link_task, std::ref(device))};
}

const Registration kPlainTransfer("transfer", Variant::Plain, transfer_kernel);
const Registration kTunedTransfer("transfer", Variant::Tuned, KernelTable<Device>::same_as_plain);
const Registration kTunedLaunch("launch", Variant::Tuned, KernelTable<Device>::same_as_plain);

}  // namespace
}  // namespace bench4xpu::opencl

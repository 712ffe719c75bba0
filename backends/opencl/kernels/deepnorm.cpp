// Picks the constants that deepnorm.cl is compiled with.
#include <bit>
#include <numeric>

#include "backends/opencl/kernels/tickets.hpp"
#include "core/arithmetic.hpp"
#include "workloads/deepnorm/params.h"

namespace bench4xpu::opencl {
namespace {

std::string deepnorm_options(const DeviceInfo& device, std::uint64_t element_bytes,
                             std::uint64_t width, std::uint64_t threads) {
    constexpr std::uint64_t kUsualElements = 16;  // of a row, for each work-item
    constexpr std::uint64_t kMostHeldElements = 64;
    const bool cpu = device.alu == Alu::Cpu;
    const std::uint64_t pack = std::gcd(width, cpu ? 16 : 16 / element_bytes);
    const std::uint64_t pack_bytes = pack * element_bytes;
    const std::uint64_t team = std::min(std::bit_ceil(ceil_div(width, kUsualElements)), threads);
    const bool held = !cpu && width <= team * kMostHeldElements;
    const std::string word = pack_bytes == 2   ? "ushort"
                             : pack_bytes == 4 ? "uint"
                                               : "uint" + std::to_string(pack_bytes / 4);
    return "-DWIDTH=" + std::to_string(width) + "UL -DPACK=" + std::to_string(pack) +
           " -DWORD=" + word + " -DTHREADS=" + std::to_string(threads) +
           " -DTEAM=" + std::to_string(team) + (held ? " -DHELD=1" : " -DHELD=0");
}

Kernel deepnorm_kernel(Device& device, const KernelName& name) {
    const bool cpu = device.info.alu == Alu::Cpu;
    const std::uint64_t threads =
        cpu ? 1 : std::bit_floor(std::min<std::uint64_t>(256, device.info.max_threads));
    const KernelInfo info{
        .max_threads = threads,
        .group_threads = threads,
        .resident_groups = cpu ? 1 : ceil_div(device.info.threads_per_unit / 2, threads)};
    return {info, [&device, name, threads](const Launch& launch, Buffers buffers) {
                const std::string options =
                    deepnorm_options(device.info, name.has("fp32") ? 4 : 2,
                                     launch.params.as<DeepNormParams>().width, threads);
                return ticket_task(
                    device, device.compile("backends/opencl/kernels/deepnorm.cl", name, options),
                    launch, buffers);
            }};
}

const Registration kTunedDeepNorm("deepnorm", Variant::Tuned, deepnorm_kernel);

}  // namespace
}  // namespace bench4xpu::opencl

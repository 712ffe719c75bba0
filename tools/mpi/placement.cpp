#include "tools/mpi/placement.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdlib>

namespace bench4xpu::mpi {

void share_cores(Communicator& communicator) {
    cpu_set_t allowed{};
    const bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    const std::string own(reinterpret_cast<const char*>(&allowed), sizeof allowed);
    const auto sharers = std::ranges::count(communicator.gather_on_host(own), own);
    if (known && sharers > 1) {
        const auto threads = std::max<std::ptrdiff_t>(CPU_COUNT(&allowed) / sharers, 1);
        setenv("OMP_NUM_THREADS", std::to_string(threads).c_str(), /*overwrite=*/0);
    }
}

FoundDevice device_in_turn(Catalog& catalog, const DeviceRequest& request,
                           std::uint64_t local_rank) {
    std::vector<FoundDevice> devices;
    for (const FoundDevice& chosen : select_devices(catalog, request).devices) {
        for (const FoundDevice& other : catalog.devices(chosen.info.backend)) {
            const bool alike =
                other.info.alu == chosen.info.alu && other.info.driver == chosen.info.driver;
            if (request.ids.empty() ? alike : other.index == chosen.index) {
                devices.push_back(other);
            }
        }
    }
    return devices[local_rank % devices.size()];
}

}  // namespace bench4xpu::mpi

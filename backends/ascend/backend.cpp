// The Ascend plug-in: finds and describes the devices.
#include <array>
#include <string>

#include "backends/ascend/context.hpp"
#include "backends/ascend/kernels/launchers.hpp"
#include "backends/ascend/runtime.hpp"
#include "core/plugin.hpp"

namespace bench4xpu::ascend {
namespace {

/// aclFinalize is never called: the runtime could not be started again in this process.
void start_runtime() {
    const aclError status = aclInit(nullptr);
    check(status == ACL_ERROR_REPEAT_INITIALIZE ? ACL_SUCCESS : status, "aclInit");
}

std::uint32_t count_devices() {
    start_runtime();
    std::uint32_t count = 1;
    if constexpr (kHasQueries) {
        check(aclrtGetDeviceCount(&count), "aclrtGetDeviceCount");
    }
    if (count == 0) {
        throw DeviceError("no Ascend device was found; see what `npu-smi info` says");
    }
    return count;
}

void query_device(std::uint32_t index, DeviceInfo& info) {
    if constexpr (kHasQueries) {
        const auto attribute = [index](aclrtDevAttr which) {
            std::int64_t value = 0;
            check(aclrtGetDeviceInfo(index, which, &value), "aclrtGetDeviceInfo");
            return static_cast<std::uint64_t>(value);
        };
        info.compute_units = attribute(ACL_DEV_ATTR_VECTOR_CORE_NUM);
        info.memory_bytes = attribute(ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE);
        info.cache_bytes = attribute(ACL_DEV_ATTR_L2_CACHE_SIZE);
        info.details.push_back({"cube_cores", attribute(ACL_DEV_ATTR_CUBE_CORE_NUM)});
        info.max_groups = 65535;
        if (const char* name = aclrtGetSocName()) {
            info.name = name;
        }
        std::string package = "runtime";
        std::array<char, ACL_PKG_VERSION_MAX_SIZE> version{};
        if (aclsysGetVersionStr(package.data(), version.data()) == ACL_SUCCESS) {
            info.driver += ' ' + std::string(version.data());
        }
    } else {
        // The cpu mode plays a 910B1 with one process per block, and aborts past its cores.
        info.compute_units = 48;
        info.max_groups = info.compute_units;
        info.memory_bytes = std::uint64_t{1} << 30U;
    }
}

DeviceInfo describe_device(std::uint32_t index) {
    DeviceInfo info{.alu = Alu::Accelerator,
                    .name = "Ascend",
                    .driver = "CANN",
                    .emulated = kRunMode != "npu",
                    .lanes_per_unit = kRepeatLanes,
                    .threads_per_unit = kMostLanes,
                    .max_threads = kMostLanes,
                    .details = {{"run_mode", std::string(kRunMode)}}};
    query_device(index, info);
    info.max_buffer_bytes = info.memory_bytes;
    if (kHasEventsAndGraphs) {
        info.features = {"graphs"};
    }
    return info;
}

class AscendBackend final : public Backend {
public:
    std::vector<DeviceInfo> devices() override {
        std::vector<DeviceInfo> found(count_devices());
        for (std::uint32_t index = 0; index < found.size(); ++index) {
            found[index] = describe_device(index);
        }
        return found;
    }

    bool offers(const std::string& kernel, Variant variant) override {
        return KernelTable<Device>::instance().offers(kernel, variant);
    }

    std::unique_ptr<Context> open(std::size_t device_index) override {
        start_runtime();
        return open_context(describe_device(device_index), static_cast<int>(device_index));
    }
};

}  // namespace
}  // namespace bench4xpu::ascend

const bench4xpu::Plugin* bench4xpu_plugin() {
    using namespace bench4xpu;
    static const Plugin plugin{.native_to = Alu::Accelerator,
                               .create = make_backend<ascend::AscendBackend>};
    return &plugin;
}

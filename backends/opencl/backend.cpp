// The OpenCL plug-in: every device of every platform, timed by the queue's profiling events.
#include <algorithm>
#include <array>
#include <cstdio>
#include <optional>

#include "backends/opencl/runtime.hpp"
#include "core/plugin.hpp"

namespace bench4xpu::opencl {
namespace {

/// Some drivers pad their names, or count the closing zero.
std::string tidy(const std::string& text) {
    std::string tidied(text.data());
    return tidied.erase(tidied.find_last_not_of(' ') + 1).erase(0, tidied.find_first_not_of(' '));
}

/// As NVML writes it, or null where the driver lacks cl_khr_pci_bus_info.
FieldValue pci_address(const cl::Device& device) {
    cl_device_pci_bus_info_khr bus{};
    if (clGetDeviceInfo(device(), CL_DEVICE_PCI_BUS_INFO_KHR, sizeof bus, &bus, nullptr) !=
        CL_SUCCESS) {
        return {};
    }
    std::array<char, 40> text{};
    std::snprintf(text.data(), text.size(), "%04X:%02X:%02X.%X", bus.pci_domain, bus.pci_bus,
                  bus.pci_device, bus.pci_function);
    return std::string(text.data());
}

/// OpenCL has no query for a compute unit's width, so this goes by the kind of device.
void describe_width(const cl::Device& device, DeviceInfo& info) {
    if (info.alu == Alu::Cpu) {
        info.lanes_per_unit = std::max(device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(), 1U);
        info.threads_per_unit = 4 * info.lanes_per_unit;
        return;
    }
    info.lanes_per_unit = 64;
    info.groups_per_unit = 4;
    info.threads_per_unit = 2048;
    cl_uint major = 0;
    cl_uint minor = 0;
    if (device.getInfo(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &major) == CL_SUCCESS &&
        device.getInfo(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, &minor) == CL_SUCCESS) {
        info.lanes_per_unit = major * 10 + minor <= 80 ? 64 : 128;
        info.features.emplace_back("ptx");  // its compiler takes inline PTX
        info.details.push_back({"architecture", "sm_" + std::to_string(major * 10 + minor)});
        info.details.push_back({"pci_bus", pci_address(device)});
        // This driver reports the first-level caches; the second level is put at 512 KiB per SM.
        info.cache_bytes = std::max<std::uint64_t>(info.cache_bytes, info.compute_units << 19U);
    }
}

DeviceInfo describe(const cl::Device& device) {
    const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    DeviceInfo info;
    info.alu = (type & CL_DEVICE_TYPE_CPU) != 0   ? Alu::Cpu
               : (type & CL_DEVICE_TYPE_GPU) != 0 ? Alu::Gpu
                                                  : Alu::Accelerator;
    info.name = tidy(device.getInfo<CL_DEVICE_NAME>());
    info.driver = tidy(platform.getInfo<CL_PLATFORM_NAME>()) + ' ' +
                  tidy(device.getInfo<CL_DRIVER_VERSION>());
    info.compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
    info.max_groups = INT32_MAX;
    info.max_threads = std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0));
    info.memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
    info.max_buffer_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
    info.cache_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>();
    if (device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0) {
        info.features.emplace_back("fp64");
    }
    info.details = {
        {"version", tidy(device.getInfo<CL_DEVICE_VERSION>())},
        {"local_memory_bytes", std::uint64_t{device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()}},
    };
    describe_width(device, info);
    return info;
}

std::vector<cl::Device> find_devices() {
    std::vector<cl::Platform> platforms;
    const cl_int status = cl::Platform::get(&platforms);
    if (status == CL_PLATFORM_NOT_FOUND_KHR || (status == CL_SUCCESS && platforms.empty())) {
        throw DeviceError("no OpenCL driver is installed (pocl-opencl-icd is one for CPUs)");
    }
    check(status, "clGetPlatformIDs");
    std::vector<cl::Device> all;
    std::string names;
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);  // one that fails must not hide the rest
        all.insert(all.end(), devices.begin(), devices.end());
        names += (names.empty() ? "" : ", ") + tidy(platform.getInfo<CL_PLATFORM_NAME>());
    }
    if (all.empty()) {
        throw DeviceError("no OpenCL platform has a device (" + names + ")");
    }
    return all;
}

class QueueContext final : public Context {
public:
    explicit QueueContext(const cl::Device& device) : m_device(device, describe(device)) {}

    std::uint64_t available_bytes() override { return m_device.info.memory_bytes; }

    std::unique_ptr<Buffer> allocate(std::uint64_t bytes) override {
        return std::make_unique<Memory>(m_device, bytes);
    }

    Kernel load(const KernelName& name, Variant variant) override {
        return KernelTable<Device>::instance().load(m_device, name, variant);
    }

    double time_s(const std::function<void()>& enqueue) override {
        m_device.finish_s();  // forgets commands that were tracked outside the clock
        enqueue();
        return m_device.finish_s();
    }

    void flush_cache() override {
        if (!m_evictor) {
            const DeviceInfo& info = m_device.info;
            m_evictor.emplace(m_device, std::min(2 * info.cache_bytes, info.max_buffer_bytes));
        }
        m_evictor->fill(std::byte{0});
    }

private:
    Device m_device;
    std::optional<Memory> m_evictor;
};

class OpenclBackend final : public Backend {
public:
    std::vector<DeviceInfo> devices() override {
        m_devices = find_devices();
        std::vector<DeviceInfo> described(m_devices.size());
        std::transform(m_devices.begin(), m_devices.end(), described.begin(), describe);
        return described;
    }

    bool offers(const std::string& kernel, Variant variant) override {
        return KernelTable<Device>::instance().offers(kernel, variant);
    }

    std::unique_ptr<Context> open(std::size_t device_index) override {
        return std::make_unique<QueueContext>(m_devices.at(device_index));
    }

private:
    std::vector<cl::Device> m_devices;
};

}  // namespace
}  // namespace bench4xpu::opencl

const bench4xpu::Plugin* bench4xpu_plugin() {
    using namespace bench4xpu;
    static const Plugin plugin{.create = make_backend<opencl::OpenclBackend>};
    return &plugin;
}

// What a backend tells about a device. It goes into the record as it stands.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "core/fields.hpp"
#include "core/names.hpp"

namespace bench4xpu {

enum class Alu { Cpu, Gpu, Accelerator };

constexpr Names<3> names(Alu /*unused*/) {
    return {"CPU", "GPU", "ACCELERATOR"};
}

struct DeviceInfo {
    std::string id;       ///< `cuda:0`; the loader fills in this and `backend`
    std::string backend;  ///< `cuda`
    Alu alu = Alu::Cpu;
    std::string name;
    std::string driver;
    bool emulated = false;  ///< its timings are not a real device's

    std::uint64_t compute_units = 1;     ///< usable hardware threads, SMs or vector cores
    std::uint64_t lanes_per_unit = 1;    ///< jobs that one unit advances in the same cycle
    std::uint64_t groups_per_unit = 1;   ///< groups that one unit advances in the same cycle
    std::uint64_t threads_per_unit = 1;  ///< jobs that a unit needs to hide its latencies
    std::uint64_t max_groups = 1;
    std::uint64_t max_threads = 1;  ///< in one group

    std::uint64_t memory_bytes = 0;
    std::uint64_t max_buffer_bytes = 0;
    std::uint64_t cache_bytes = 0;  ///< the last level

    std::vector<std::string> features;  ///< such as `fp64`, `graphs`, `partitions`
    Fields details;

    // Of a CPU, and else 0. A team fills performance cores, then the others, then SMT siblings.
    std::uint64_t physical_cores = 0;     ///< that the compute units are on
    std::uint64_t performance_cores = 0;  ///< of those, the fastest kind; all, where they are alike
    std::uint64_t numa_nodes = 0;

    /// Why it can run nothing, with the remedy. It is then listed, but never chosen.
    std::string unusable;

    // As rated, and 0 where the backend cannot tell.
    std::uint64_t clock_mhz = 0;
    std::uint64_t memory_clock_mhz = 0;
    std::uint64_t memory_bus_bits = 0;

    /// The bus moves data on both edges of its clock.
    [[nodiscard]] std::uint64_t memory_bus_bytes_per_s() const {
        return 2 * memory_clock_mhz * 1'000'000 * memory_bus_bits / 8;
    }

    /// The compute units that share no execution hardware.
    [[nodiscard]] std::uint64_t cores() const {
        return physical_cores > 0 ? std::min(physical_cores, compute_units) : compute_units;
    }

    [[nodiscard]] bool has(std::string_view feature) const {
        return std::find(features.begin(), features.end(), feature) != features.end();
    }

    /// Its memory and its power budget are the host's.
    [[nodiscard]] bool on_host() const { return alu == Alu::Cpu || has("integrated"); }

    bool operator==(const DeviceInfo&) const = default;
};

/// Whether two devices of one host are one piece of hardware, as a GPU is through CUDA and OpenCL.
inline bool same_hardware(const DeviceInfo& one, const DeviceInfo& other) {
    if (one.id == other.id || one.emulated || other.emulated || one.alu != other.alu) {
        return one.id == other.id;
    }
    if (one.alu == Alu::Cpu) {  // OpenCL can have several drivers for it
        return one.backend != other.backend || one.backend == "opencl";
    }
    const auto* bus = std::get_if<std::string>(find_field(one.details, "pci_bus"));
    const auto* other_bus = std::get_if<std::string>(find_field(other.details, "pci_bus"));
    // The MIG instances of a card share its address.
    return bus != nullptr && other_bus != nullptr && *bus == *other_bus &&
           one.backend != other.backend && one.compute_units == other.compute_units;
}

/// Whether `other` is the same hardware through the backend that is made for it.
inline bool is_second_driver(const DeviceInfo& device, const DeviceInfo& other) {
    return device.backend == "opencl" && other.backend != "opencl" && same_hardware(device, other);
}

}  // namespace bench4xpu

// The record: all that a run measured. Tables, fits, files and plots are pure functions of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/bound.hpp"
#include "core/device.hpp"
#include "results/record/health_role.hpp"
#include "results/record/point.hpp"

namespace bench4xpu {

inline constexpr int kRecordVersion = 1;

/// One process of an MPI run.
struct Origin {
    std::uint64_t rank = 0;
    std::string host;

    [[nodiscard]] std::string text() const {
        return "rank " + std::to_string(rank) + " on " + host;
    }

    bool operator==(const Origin&) const = default;
};

/// Words are kept as text, so that a record can also hold data from other programs.
struct Sweep {
    std::string workload;
    Fields parameters;
    std::string variant;
    std::string para;  ///< Blocks, Threads, Hybrid; Grid for --blocks x --threads; Peak
    std::string scaling = "strong";
    std::string timing = "kernel";
    std::string job_meaning = "thread";
    std::string axis = "jobs";  ///< what it varies: `jobs`, `ranks`, or a name such as `size`
    std::string axis_unit;      ///< of such a named axis, as in `B` or `elements`
    DeviceInfo device;
    std::string rate_unit;
    std::optional<Bound> ceiling_of;  ///< its peak rate is the device's limit of this kind
    std::uint64_t width = 0;  ///< jobs that the device advances at once in this style; 0: unknown
    std::vector<std::string> notes;
    std::vector<Point> points;
    std::optional<Origin> origin;  ///< in a fleet, where every rank has sweeps of its own
    std::optional<HealthRole> health;
    std::string stresses;  ///< what the workload asks of a device, in a few words

    [[nodiscard]] bool varies_ranks() const { return axis == "ranks"; }
    /// Scaling laws apply to no other sweep.
    [[nodiscard]] bool varies_parallelism() const { return axis == "jobs" || varies_ranks(); }
    [[nodiscard]] bool is_peak_search() const { return para == "Peak"; }
    [[nodiscard]] bool is_grid() const { return para == "Grid"; }
    /// Read from another program's output, which does not say what was timed.
    [[nodiscard]] bool is_imported() const { return timing.empty(); }

    bool operator==(const Sweep&) const = default;
};

struct Record {
    bool complete = false;
    Fields environment;
    std::vector<Sweep> sweeps;

    bool operator==(const Record&) const = default;
};

}  // namespace bench4xpu

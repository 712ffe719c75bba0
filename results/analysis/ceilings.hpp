// A record's hardware, and its limits as the sweeps that declare themselves ceilings measured them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/analysis/levels.hpp"

namespace bench4xpu {

/// Zero, or empty, where one was not measured.
struct Ceilings {
    double bytes_per_s = 0;               ///< of main memory
    std::map<std::string, Level> caches;  ///< by name, and so nearest first
    double launches_per_s = 0;
    std::map<std::string, double> vector_rates;  ///< operations a second, by type
    std::map<std::string, double> matrix_rates;
    struct Unit {
        std::string name;
        double rate = 0;
    };
    std::map<std::string, Unit> units;  ///< by workload, where one driver's kernel knows its own

    /// Raises those that the sweep measures.
    void include(const Sweep& sweep);
};

/// One device, through all of its drivers.
struct Hardware {
    DeviceInfo device;  ///< as its own backend describes it, where that was used
    std::vector<std::string> ids;
    std::vector<std::size_t> sweeps;
    Ceilings ceilings;
};

/// In the order of their first sweeps.
std::vector<Hardware> hardware_of(const Record& record);

struct UnitShare {
    std::string name;
    double fraction = 0;
    double clock_hz = 0;
};

/// A point's rate over the most that its unit can do at the clock that it ran at, where its kernel
/// gave the details `unit` and `unit_work_per_clock`.
std::optional<UnitShare> unit_share(const Point& point);

}  // namespace bench4xpu

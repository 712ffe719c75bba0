// What `run` or `survey` wants measured and shown, before any device has been found.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tools/run/campaign.hpp"

namespace bench4xpu {

struct Agenda {
    std::string label;  ///< begins the default name of the files
    Destination destination;
    DeviceRequest devices;
    std::function<std::vector<SweepOrder>(const std::vector<FoundDevice>&)> orders;
    SweepObserver observer;
    std::function<std::string(const Record&)> text;  ///< printed at the end
    std::function<std::string(const Record&)> json;  ///< in place of all else, with `--json`
};

/// Measures, saves and prints, and returns the exit code.
int carry_out(const CommandLine& line, Agenda agenda);

/// Its last step.
int show_outcome(const CommandLine& line, const Agenda& agenda, const Campaign& campaign,
                 const Record& record);

}  // namespace bench4xpu

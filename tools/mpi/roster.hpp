// Who takes part: each rank's host and device, as the leader learns them at the start.
#pragma once

#include <string>
#include <vector>

#include "results/record.hpp"

namespace bench4xpu::mpi {

struct Member {
    Origin origin;
    DeviceInfo device;
    std::string no_device;  ///< why it has none
    std::string bad_input;  ///< what it found wrong with its options
    std::string program;    ///< the version and the mode, on which all must agree

    /// `rank 3 on node7 (cuda:1)`.
    [[nodiscard]] std::string text() const { return origin.text() + " (" + device.id + ')'; }

    [[nodiscard]] std::string to_letter() const;
    static Member from_letter(const std::string& letter);
};

/// By rank.
using Roster = std::vector<Member>;

/// Throws InputError for any rank's bad option, and NoDeviceError where no rank has a device.
void require_ready(const Roster& roster);

/// `0-15 node1 openmp:0; 16 node2 cuda:0`.
std::string placement_text(const Roster& roster);

/// Empty unless two ranks have the same GPU or accelerator.
std::string shared_device_warning(const Roster& roster);

/// `rank 3 on node7 (cuda:1), rank 9 on node8 (cuda:0) and 12 more`.
std::string name_ranks(const Roster& roster, const std::vector<std::uint64_t>& ranks);

}  // namespace bench4xpu::mpi

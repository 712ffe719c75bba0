// The options that bring in MPI.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/names.hpp"
#include "tools/command.hpp"

namespace bench4xpu::mpi {

enum class Mode {
    Split,  ///< the ranks share each point's work
    Fleet,  ///< each rank measures its own device
};

constexpr Names<2> names(Mode /*unused*/) {
    return {"split", "fleet"};
}

enum class Shares {
    Equal,
    Rate,  ///< in proportion to each rank's measured rate
};

constexpr Names<2> names(Shares /*unused*/) {
    return {"equal", "rate"};
}

struct Request {
    Mode mode = Mode::Fleet;
    std::vector<std::uint64_t> ranks;  ///< the counts to sweep, ascending
    std::optional<Shares> shares;
};

/// For a command that has both modes, and for one that has only `fleet`.
std::vector<Flag> split_and_fleet_flags();
std::vector<Flag> fleet_flags();

/// None without `--mpi`. It starts nothing, so a bad option is told first.
std::optional<Request> read_request(const CommandLine& line);

}  // namespace bench4xpu::mpi

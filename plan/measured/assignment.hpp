// Gives each layer to one accelerator so that the busiest one, which sets the period, is done
// soonest. That is NP-hard: a branch-and-bound search proves the optimum or bounds the gap to it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace bench4xpu {

/// Seconds by kind of accelerator, then by layer; infinite where the layer cannot run there.
using LayerTimes = std::vector<std::vector<double>>;

/// The kinds that work side by side, as rows of the times. A kind may be there more than once.
using Lineup = std::vector<std::size_t>;

/// The result is always optimal while accelerators^layers is at most this: 4 for 12 layers.
inline constexpr double kAlwaysOptimalAssignments = 1U << 24U;

enum class Idle { Allowed, Forbidden };

struct Assignment {
    Lineup lineup;
    std::vector<std::size_t> owners;  ///< for each layer, a position in the lineup
    double period_s = 0;
    double lower_bound_s = 0;  ///< no assignment is faster

    [[nodiscard]] bool optimal() const { return lower_bound_s >= period_s; }
    [[nodiscard]] std::vector<std::size_t> layers_of(std::size_t position) const;
};

/// The best over all lineups, or nothing if none can run every layer.
std::optional<Assignment> assign_layers(const LayerTimes& times_s,
                                        const std::vector<Lineup>& lineups, Idle idle);

}  // namespace bench4xpu

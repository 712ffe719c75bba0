// The ways to pick accelerators: some of several devices, or parts of one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "plan/measured/assignment.hpp"

namespace bench4xpu {

/// Past this many, the functions below throw an InputError.
inline constexpr std::size_t kMaxLineups = 20'000;

/// Every choice of `count` of the positions below `devices`.
std::vector<Lineup> device_lineups(std::size_t devices, std::size_t count);

/// Every way to cut `total` compute units into `count` parts, as ascending positions in `sizes`,
/// which ascend too. All parts but the last are multiples of `step`, and the last is the largest
/// size that still fits.
std::vector<Lineup> split_lineups(const std::vector<std::uint64_t>& sizes, std::uint64_t total,
                                  std::uint64_t step, std::size_t count);

}  // namespace bench4xpu

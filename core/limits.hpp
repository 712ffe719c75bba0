// The stated limits, each well above real use. Input past one is refused before any work starts.
#pragma once

#include <cstdint>

namespace bench4xpu {

inline constexpr std::uint64_t kMaxSweeps = 10'000;
inline constexpr std::uint64_t kMaxRecordSweeps = 100'000;  ///< a fleet has them for every rank
inline constexpr std::uint64_t kMaxPoints = 200'000;
inline constexpr std::uint64_t kMaxSamples = 1'000'000;  ///< of one point
inline constexpr std::uint64_t kMaxLaunches = 100'000;   ///< in one sample
inline constexpr std::uint64_t kMaxFileBytes = std::uint64_t{1} << 30U;
inline constexpr int kMaxJsonDepth = 64;
inline constexpr std::uint64_t kMaxJsonValues = 64'000'000;

}  // namespace bench4xpu

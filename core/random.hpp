// Random values as a pure function of their position, so that a check can make any input again
// without keeping a copy of it.
#pragma once

#include <cstdint>

namespace bench4xpu {

/// Value number `index` of the SplitMix64 stream that starts at `seed`.
constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
    std::uint64_t bits = seed + (index + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
}

/// Uniform in [-1, 1), with all 53 bits in use.
constexpr double random_signed_unit(std::uint64_t seed, std::uint64_t index) {
    return static_cast<double>(static_cast<std::int64_t>(random_bits(seed, index)) >> 10) * 0x1p-53;
}

}  // namespace bench4xpu

// Pi's serial reference, written from the definition and sharing no code with any kernel.
#pragma once

#include <cstdint>

#include "core/types.hpp"
#include "workloads/seed.hpp"

namespace bench4xpu {

enum class Marsaglia { Cong, Shr3, Mwc, Kiss };

constexpr Names<4> names(Marsaglia /*unused*/) {
    return {"CONG", "SHR3", "MWC", "KISS"};
}

/// How many of one job's first `samples` points fall inside the quarter disc.
std::uint64_t reference_inside(Marsaglia generator, Type type, Seed seed, std::uint64_t job,
                               std::uint64_t samples);

/// The draws after which SHR3 comes back to `state`.
std::uint64_t shr3_period(std::uint32_t state);

}  // namespace bench4xpu

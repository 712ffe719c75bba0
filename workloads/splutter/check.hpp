// Splutter's serial reference, and the check of a histogram against it.
#pragma once

#include "core/workload.hpp"
#include "workloads/splutter/params.h"

namespace bench4xpu {

enum class SplutterMode { Shared, Dense, Sparse };

constexpr Names<3> names(SplutterMode /*unused*/) {
    return {"shared", "dense", "sparse"};
}

/// Up to `most_whole_updates`, every job is replayed and every cell compared.
/// The counts of a shared histogram cannot be traced to their jobs, so a larger run is checked in
/// two links: the histogram against every job's sum of cells, and sampled jobs' sums by replay.
Verdict check_splutter(SplutterMode mode, const SplutterParams& params, const Shape& shape,
                       Buffers buffers, std::uint64_t most_whole_updates = std::uint64_t{1} << 27U);

}  // namespace bench4xpu

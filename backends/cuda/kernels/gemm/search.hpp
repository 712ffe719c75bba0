// Picks the fastest of several kernels for one product by trying them, outside the clock.
// Our own kernels and the vendor's go through the same search.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/backend.hpp"

namespace bench4xpu::cuda::gemm {

struct Candidate {
    std::string name;
    std::function<void()> enqueue;
    /// Orders the search and rules out the hopeless. Without estimates, the given order stands.
    double rough_cycles = 0;
};

using Candidates = std::vector<Candidate>;

/// Trials start from a cold cache, and stop after about 40 ms. Throws Unsupported for no candidate.
Candidate fastest(Candidates candidates, Context& context);

}  // namespace bench4xpu::cuda::gemm

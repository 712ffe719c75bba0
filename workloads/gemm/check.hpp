// Compares every entry of one layer's C with its reference.
#pragma once

#include <optional>
#include <string>

#include "core/backend.hpp"
#include "workloads/gemm/reference.hpp"

namespace bench4xpu::gemm {

struct Comparison {
    std::optional<std::string> mismatch;
    double relative_error = 0;  ///< max |got - reference| / max |reference| over sampled entries
};

Comparison compare_product(const Reference& reference, Buffer& c);

}  // namespace bench4xpu::gemm

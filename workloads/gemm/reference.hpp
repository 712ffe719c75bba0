// What one layer's C must be, in fp64, at about a hundredth of the product's cost.
//
// Each row of C is cut into runs of kProjectionWidth entries. With random weights w, a run's sum
// of w c equals its row of A times the same weighted sum of rows of B, which all rows share.
#pragma once

#include <cstdint>
#include <vector>

#include "workloads/gemm/operands.hpp"
#include "workloads/gemm/params.h"

namespace bench4xpu::gemm {

/// One layer and its inputs.
struct Product {
    GemmParams size{};
    Operand a;
    Operand b;

    [[nodiscard]] std::uint64_t entries() const { return size.batch * size.m * size.n; }

    /// Entry `index` of C, counted through the whole batch, straight from the definition.
    [[nodiscard]] double entry(std::uint64_t index) const;
};

/// Of either sign and in [1, 1.25), with so few bits that int8's projections stay exact.
double projection_weight(const Product& product, std::uint64_t column);

struct SampledEntry {
    std::uint64_t index = 0;
    double value = 0;
};

struct Reference {
    explicit Reference(const Product& of);

    Product product;
    std::uint64_t runs_per_row;
    std::vector<double> projections;    ///< one per run, in the order of C
    std::vector<SampledEntry> samples;  ///< in the order of C; the first and last are among them
};

}  // namespace bench4xpu::gemm

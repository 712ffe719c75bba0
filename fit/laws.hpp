// Each law in the form in which it is solved: one whose parameters the data can tell apart.
//
//   amdahl, mylq, mylq2   time = a + b/N + c1 N + c2 N^2, cut off after 2, 3 or 4 terms
//   waves                 time = a + b ceil(N/P)/N, or a + b ceil(N/P) under weak scaling
//   gustafson             N / time = a + b N
//   usl                   throughput = gamma N / (1 + alpha (N - 1) + beta N (N - 1))
//
// The left side is the law's response. All but `usl` are linear in their parameters.
#pragma once

#include <array>
#include <vector>

#include "fit/least_squares.hpp"
#include "fit/models.hpp"

namespace bench4xpu::fit {

/// One derivative per parameter; the rest are zero.
using Gradient = std::array<double, 4>;

/// The positions of the parameters of `usl`.
enum UslParameter { kAlpha, kBeta, kGamma };

/// The physical limits, one per parameter.
std::vector<Bounds> bounds_of(Model model);

double response(const Curve& curve, double jobs);
Gradient response_gradient(const Curve& curve, double jobs);
double measured_response(Model model, const Observation& point);

/// What a residual is measured against: the response itself, since sweeps span decades, or 1 for
/// `usl`, whose published fits are unweighted.
double residual_scale(Model model, double response);

/// A published coefficient, as a function of the parameters.
struct Derived {
    std::string name;
    double value = 0;
    Gradient gradient{};
    Bounds bounds{0, kUnbounded};
};

std::vector<Derived> published_coefficients(const Curve& curve);

}  // namespace bench4xpu::fit

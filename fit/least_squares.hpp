// Linear least squares for a few parameters within bounds, and any number of rows.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace bench4xpu::fit {

inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

struct Bounds {
    double low = -kUnbounded;
    double high = kUnbounded;
};

class LeastSquares {
public:
    /// One entry per parameter.
    explicit LeastSquares(std::vector<Bounds> bounds);

    /// Asks for terms . parameters = target. The residual is multiplied by `weight`.
    void add(std::span<const double> terms, double target, double weight = 1);

    /// The best parameters within the bounds; nothing where the rows are not finite.
    [[nodiscard]] std::optional<std::vector<double>> solve() const;

    /// The parameters' covariance for residuals of variance 1, row by row, ignoring the bounds.
    /// Empty where the rows do not determine every parameter.
    [[nodiscard]] std::vector<double> unit_covariance() const;

private:
    std::vector<Bounds> m_bounds;
    std::vector<double> m_rows;  ///< weighted; each is its terms, then its target
};

}  // namespace bench4xpu::fit

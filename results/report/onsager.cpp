#include "results/report/onsager.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bench4xpu::report {

double onsager_energy(double temperature) {
    const double tanh = std::tanh(2 / temperature);
    // The elliptic integral K(k) is pi / 2 over the arithmetic-geometric mean of 1 and
    // sqrt(1 - k^2), and here that root is the magnitude of the integral's own factor.
    const double factor = 2 * tanh * tanh - 1;
    double arithmetic = 1;
    double geometric = std::abs(factor);
    for (int step = 0; step < 12; ++step) {
        geometric = std::sqrt(geometric * std::exchange(arithmetic, (arithmetic + geometric) / 2));
    }
    return -(1 + factor / arithmetic) / tanh;
}

double onsager_magnetization(double temperature) {
    return temperature >= kCriticalTemperature
               ? 0
               : std::pow(std::max(0.0, 1 - std::pow(std::sinh(2 / temperature), -4)), 0.125);
}

}  // namespace bench4xpu::report

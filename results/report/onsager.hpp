// The exact solution of the infinite square Ising lattice in no field, per site. The temperature is
// in units of the coupling, and so is the energy.
#pragma once

namespace bench4xpu::report {

/// 2 / ln(1 + sqrt(2)).
inline constexpr double kCriticalTemperature = 2.269185314213022;

double onsager_energy(double temperature);
double onsager_magnetization(double temperature);

}  // namespace bench4xpu::report

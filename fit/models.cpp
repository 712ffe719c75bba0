#include "fit/models.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fit/distributions.hpp"
#include "fit/laws.hpp"
#include "fit/waves.hpp"

namespace bench4xpu::fit {
namespace {

/// No measurement is finer than this, so closer fits tie and the simpler law wins.
constexpr double kFinestError = 1e-6;
constexpr int kMostSteps = 200;
constexpr int kMostHalvings = 20;

std::size_t parameter_count(Model model) {
    return bounds_of(model).size() + (model == Model::Waves ? 1 : 0);
}

/// The problem as it looks near the curve's parameters; for a linear law, the problem itself.
LeastSquares linearise(const Curve& curve, std::span<const Observation> points) {
    LeastSquares problem(bounds_of(curve.model));
    for (const Observation& point : points) {
        const double measured = measured_response(curve.model, point);
        const Gradient gradient = response_gradient(curve, point.jobs);
        double tangent = 0;
        for (std::size_t i = 0; i < curve.parameters.size(); ++i) {
            tangent += gradient.at(i) * curve.parameters[i];
        }
        problem.add(gradient, measured + (tangent - response(curve, point.jobs)),
                    1 / residual_scale(curve.model, measured));
    }
    return problem;
}

template <class Expected>
double squared_residuals(Model model, std::span<const Observation> points, Expected expected) {
    double sum = 0;
    for (const Observation& point : points) {
        const double measured = measured_response(model, point);
        const double residual = (expected(point.jobs) - measured) / residual_scale(model, measured);
        sum += residual * residual;
    }
    return sum;
}

double cost_of(const Curve& curve, std::span<const Observation> points) {
    return squared_residuals(curve.model, points, [&](double n) { return response(curve, n); });
}

/// The cost of the best constant, against which R^2 is taken.
double cost_of_constant(Model model, std::span<const Observation> points) {
    double sum = 0;
    double weights = 0;
    for (const Observation& point : points) {
        const double measured = measured_response(model, point);
        const double weight = std::pow(residual_scale(model, measured), -2);
        sum += weight * measured;
        weights += weight;
    }
    return squared_residuals(model, points, [&](double) { return sum / weights; });
}

/// N / throughput is linear in (alpha, beta, 1) / gamma, which gives a start close to the answer.
std::vector<double> usl_start(std::span<const Observation> points) {
    LeastSquares problem(std::vector<Bounds>(3, {0, kUnbounded}));
    for (const Observation& point : points) {
        const double n = point.jobs;
        const double rate = measured_response(Model::Usl, point);
        problem.add(std::array{n - 1, n * (n - 1), 1.0}, n / rate, rate / n * rate);
    }
    const std::vector<double> p = problem.solve().value_or(std::vector<double>{0, 0, 1});
    const double gamma = 1 / std::max({p[0], p[1], p[2]});
    return {p[0] * gamma, p[1] * gamma, gamma};
}

/// Gauss-Newton. A step ends within the bounds, so any part of it does too.
void descend(Curve& curve, std::span<const Observation> points) {
    double cost = cost_of(curve, points);
    for (int step = 0; step < kMostSteps; ++step) {
        const auto goal = linearise(curve, points).solve();
        if (!goal) {
            return;
        }
        Curve trial = curve;
        trial.parameters = *goal;
        double trial_cost = cost_of(trial, points);
        for (int halving = 0; halving < kMostHalvings && !(trial_cost <= cost); ++halving) {
            for (std::size_t i = 0; i < trial.parameters.size(); ++i) {
                trial.parameters[i] = (trial.parameters[i] + curve.parameters[i]) / 2;
            }
            trial_cost = cost_of(trial, points);
        }
        if (!(trial_cost <= cost)) {
            return;
        }
        curve = std::move(trial);
        if (trial_cost >= std::exchange(cost, trial_cost) * (1 - 1e-13)) {
            return;
        }
    }
}

/// The variance of a function of the parameters, to first order. Not finite where it is unknown.
double variance_along(const Fit& fit, const Gradient& gradient) {
    if (fit.covariance.empty()) {
        return kUnbounded;
    }
    const std::size_t count = fit.curve.parameters.size();
    double variance = 0;
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t j = 0; j < count; ++j) {
            variance += gradient.at(i) * fit.covariance[i * count + j] * gradient.at(j);
        }
    }
    return std::max(variance, 0.0);
}

Coefficient estimate(const Fit& fit, const Derived& derived) {
    const auto [low, high] = derived.bounds;
    Coefficient coefficient{.name = derived.name,
                            .value = derived.value,
                            .at_bound = derived.value <= low || derived.value >= high};
    const double error = std::sqrt(variance_along(fit, derived.gradient));
    if (std::isfinite(error)) {
        const double reach = student_t(static_cast<double>(fit.degrees_of_freedom)) * error;
        coefficient.standard_error = error;
        coefficient.ci95 = {std::max(derived.value - reach, low),
                            std::min(derived.value + reach, high)};
    }
    return coefficient;
}

/// Fills in all that follows from the curve.
void assess(Fit& fit, std::span<const Observation> points) {
    const Curve& curve = fit.curve;
    const auto count = static_cast<double>(points.size());
    const double cost = cost_of(curve, points);
    const double constant_cost = cost_of_constant(curve.model, points);
    const double typical = measured_response(curve.model, points.front());
    const bool flat =
        std::sqrt(constant_cost) < 1e-12 * typical / residual_scale(curve.model, typical);
    fit.r2 = flat ? 1 : 1 - cost / constant_cost;
    fit.jobs = {points.front().jobs, points.back().jobs};

    double squares = 0;
    for (const Observation& point : points) {
        squares += std::pow(curve.time_s(point.jobs) / point.time_s - 1, 2);
    }
    fit.relative_error = std::sqrt(squares / count);

    fit.degrees_of_freedom = points.size() - parameter_count(curve.model);
    if (fit.degrees_of_freedom > 0) {
        const auto freedom = static_cast<double>(fit.degrees_of_freedom);
        // Schwarz's criterion. The unbiased variance holds back large laws in short sweeps.
        fit.score = count * std::log(std::max(squares / freedom, kFinestError * kFinestError)) +
                    (count - freedom) * std::log(count);
        fit.residual_variance = cost / freedom;
        fit.covariance = linearise(curve, points).unit_covariance();
        for (double& entry : fit.covariance) {
            entry *= fit.residual_variance;
        }
    }
    for (const Derived& derived : published_coefficients(curve)) {
        fit.coefficients.push_back(estimate(fit, derived));
    }
}

/// Takes at least as many points as the model has parameters.
std::optional<Fit> solve_model(Model model, const Series& series) {
    const Observation& first = series.points.front();
    Fit fit{Curve{.model = model,
                  .parameters = std::vector<double>(bounds_of(model).size()),
                  .weak = series.weak,
                  .work = series.weak ? first.work / first.jobs : first.work}};
    std::optional<Coefficient> width;
    if (model == Model::Waves) {
        width = find_width(series);
        fit.curve.width = width->value;
    }
    if (model == Model::Usl) {
        fit.curve.parameters = usl_start(series.points);
        descend(fit.curve, series.points);
    } else if (auto parameters = linearise(fit.curve, series.points).solve()) {
        fit.curve.parameters = std::move(*parameters);
    } else {
        return std::nullopt;
    }
    assess(fit, series.points);
    if (width) {
        fit.coefficients.push_back(*width);
    }
    double sum = fit.r2 + fit.relative_error + fit.score;
    for (const Coefficient& coefficient : fit.coefficients) {
        sum += coefficient.value;
    }
    return std::isfinite(sum) ? std::optional(std::move(fit)) : std::nullopt;
}

}  // namespace

const Coefficient* Fit::find(std::string_view name) const {
    const auto found = std::ranges::find(coefficients, name, &Coefficient::name);
    return found == coefficients.end() ? nullptr : &*found;
}

std::vector<Model> models_for(bool weak) {
    if (weak) {
        return {Model::Gustafson, Model::Waves, Model::Usl};
    }
    return {Model::Amdahl, Model::Mylq, Model::Mylq2, Model::Waves, Model::Usl};
}

std::size_t least_points(Model model) {
    return parameter_count(model) + 1;
}

std::optional<Fit> fit_model(Model model, const Series& series) {
    return series.points.size() < least_points(model) ? std::nullopt : solve_model(model, series);
}

std::optional<Fit> fit_serial_fraction(const Series& series) {
    const Model model = series.weak ? Model::Gustafson : Model::Amdahl;
    return series.points.size() < parameter_count(model) ? std::nullopt
                                                         : solve_model(model, series);
}

std::optional<std::size_t> best_fit(std::span<const Fit> fits) {
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < fits.size(); ++i) {
        // Two laws can settle on the same curve; rounding must not choose between them.
        if (!best || fits[i].score < fits[*best].score - 1e-6) {
            best = i;
        }
    }
    return best;
}

Prediction predict(const Fit& fit, double jobs) {
    Prediction prediction{.time_s = fit.curve.time_s(jobs),
                          .extrapolated = jobs < fit.jobs.low || jobs > fit.jobs.high};
    const double value = response(fit.curve, jobs);
    const double variance = variance_along(fit, response_gradient(fit.curve, jobs)) +
                            fit.residual_variance * std::pow(residual_scale(fit.model(), value), 2);
    if (std::isfinite(variance)) {
        // As a factor, the interval stays positive and serves time and throughput alike.
        const double t = student_t(static_cast<double>(fit.degrees_of_freedom));
        const double factor = std::exp(t * std::sqrt(variance) / value);
        if (std::isnormal(prediction.time_s * factor) &&
            std::isnormal(prediction.time_s / factor)) {
            prediction.interval_s = {prediction.time_s / factor, prediction.time_s * factor};
        }
    }
    return prediction;
}

}  // namespace bench4xpu::fit

// The scaling laws: fitting them to times, choosing among them, and predicting from them.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bench4xpu::fit {

enum class Model { Amdahl, Mylq, Mylq2, Waves, Usl, Gustafson };

constexpr std::array<std::string_view, 6> names(Model /*unused*/) {
    return {"amdahl", "mylq", "mylq2", "waves", "usl", "gustafson"};
}

/// All three numbers are positive and finite.
struct Observation {
    double jobs = 1;
    double time_s = 1;
    double work = 1;  ///< throughput is work / time_s
};

struct Series {
    std::vector<Observation> points;  ///< by rising job count, each count once
    bool weak = false;                ///< the work grows in step with the jobs
    double width = 0;                 ///< jobs that the device advances at once; 0: unknown
};

struct Interval {
    double low = 0;
    double high = 0;
};

struct Coefficient {
    std::string name;
    double value = 0;              ///< always finite
    std::optional<Interval> ci95;  ///< none where the data gives no finite one
    std::optional<double> standard_error;
    bool at_bound = false;  ///< the data pushes it against its physical limit
};

/// A model with its parameters settled, in the form in which it was solved.
struct Curve {
    Model model = Model::Amdahl;
    std::vector<double> parameters;
    double width = 1;  ///< the P of `waves`
    bool weak = false;
    double work = 1;  ///< of one run; under weak scaling, of one job

    /// The time of one run, as it would be measured.
    [[nodiscard]] double time_s(double jobs) const;
    [[nodiscard]] double throughput(double jobs) const;
};

struct Fit {
    Curve curve;
    std::vector<Coefficient> coefficients;
    double r2 = 0;              ///< in the space, and with the weights, of the fit itself
    double relative_error = 0;  ///< root mean square of model time / measured time - 1
    double score = 0;           ///< that error with a penalty for parameters; lower is better
    Interval jobs;              ///< the range that was fitted

    std::size_t degrees_of_freedom = 0;
    double residual_variance = 0;
    std::vector<double> covariance;  ///< of the curve's parameters, row by row; may be empty

    [[nodiscard]] Model model() const { return curve.model; }

    /// Null where the fit has none of that name: `best_jobs` and `peak_jobs` need not exist.
    [[nodiscard]] const Coefficient* find(std::string_view name) const;
};

struct Prediction {
    double time_s = 0;
    /// Where a new measurement falls 95 times in 100, if the model holds there.
    std::optional<Interval> interval_s;
    bool extrapolated = false;
};

/// The laws that apply to strong or to weak scaling.
std::vector<Model> models_for(bool weak);

/// One more than the model has parameters, so that the data can contradict it.
std::size_t least_points(Model model);

/// Nothing where there are too few points, or where they do not determine the model.
std::optional<Fit> fit_model(Model model, const Series& series);

/// Amdahl's law, or Gustafson's under weak scaling, from as few as two points (with no interval).
std::optional<Fit> fit_serial_fraction(const Series& series);

/// The position of the fit with the lowest score.
std::optional<std::size_t> best_fit(std::span<const Fit> fits);

Prediction predict(const Fit& fit, double jobs);

}  // namespace bench4xpu::fit

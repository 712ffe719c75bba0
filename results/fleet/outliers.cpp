#include "results/fleet/outliers.hpp"

#include <algorithm>
#include <cmath>

namespace bench4xpu {

/// On logarithms, so that half the rate is as far out as twice the rate.
std::vector<Outlier> find_outliers(std::span<const Point* const> points) {
    constexpr double kDeviationsPerMad = 1.4826;  // of a normal distribution
    constexpr double kFarDeviations = 3.5;
    constexpr double kLeastDifference = 0.05;
    if (points.size() < kFewestPeers) {
        return {};
    }
    std::vector<double> rates(points.size());
    std::ranges::transform(points, rates.begin(), &Point::rate);
    const double middle = median(rates);
    std::vector<double> distances(points.size());
    std::ranges::transform(rates, distances.begin(),
                           [&](double rate) { return std::abs(std::log(rate / middle)); });
    const double far = kFarDeviations * kDeviationsPerMad * median(distances);

    std::vector<Outlier> outliers;
    for (std::size_t index = 0; index < points.size(); ++index) {
        const Summary& time = points[index]->time;
        const double ratio = rates[index] / middle;
        const double nearer_end = ratio * time.median_s / (ratio < 1 ? time.low_s : time.high_s);
        if (distances[index] > far &&
            (ratio < 1 ? nearer_end < 1 - kLeastDifference : nearer_end > 1 + kLeastDifference)) {
            outliers.push_back({index, ratio});
        }
    }
    std::ranges::stable_sort(outliers, {}, &Outlier::ratio);
    return outliers;
}

}  // namespace bench4xpu

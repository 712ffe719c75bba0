// One row of DeepNorm in the device's arithmetic: float throughout, with sums taken as trees.
#pragma once

#include <cmath>
#include <span>
#include <vector>

namespace ascend_emulator {

inline float tree_sum(std::span<const float> terms) {
    const std::size_t middle = terms.size() / 2;
    return middle == 0 ? terms[0] : tree_sum(terms.first(middle)) + tree_sum(terms.subspan(middle));
}

struct RowMoments {
    float mean;
    float variance;
};

/// Replaces `row`, which holds alpha x + gx, by its deviations in units of sqrt(variance +
/// epsilon).
inline RowMoments normalise(std::span<float> row, float epsilon) {
    const float share = 1 / static_cast<float>(row.size());
    std::vector<float> terms(row.size());
    for (std::size_t at = 0; at < row.size(); ++at) {
        terms[at] = row[at] * share;
    }
    const float mean = tree_sum(terms);
    for (std::size_t at = 0; at < row.size(); ++at) {
        row[at] -= mean;
        terms[at] = row[at] * row[at] * share;
    }
    const float variance = tree_sum(terms);
    for (float& value : row) {
        value *= 1 / std::sqrt(variance + epsilon);
    }
    return {mean, variance};
}

}  // namespace ascend_emulator

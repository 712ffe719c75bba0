#include "workloads/gemm/reference.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "core/arithmetic.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "workloads/gemm/tolerance.hpp"

namespace bench4xpu::gemm {
namespace {

/// k is taken a slice at a time, which keeps the work in cache and the memory small.
constexpr std::uint64_t kSliceDepth = 1024;
constexpr std::uint64_t kMostSamples = 256;

using Slice = std::array<double, kSliceDepth>;

/// Eight partial sums, since one would wait on every addition.
double dot_product(const double* left, const double* right, std::uint64_t count) {
    std::array<double, 8> sums{};
    std::uint64_t at = 0;
    for (; at + sums.size() <= count; at += sums.size()) {
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < 8; ++lane) {
            sums[lane] += left[at + lane] * right[at + lane];
        }
    }
    double total = 0;
    for (; at < count; ++at) {
        total += left[at] * right[at];
    }
    for (const double sum : sums) {
        total += sum;
    }
    return total;
}

/// [batch, runs_per_row, depth]: the weighted sums of B's rows, for one slice of k.
std::vector<double> fold_b(const Product& product, std::uint64_t runs_per_row,
                           std::uint64_t first_k, std::uint64_t depth) {
    const GemmParams& size = product.size;
    std::vector<double> folded(size.batch * runs_per_row * depth);
    const auto fold_runs = [&](std::uint64_t begin, std::uint64_t end) {
        Slice row{};
        for (std::uint64_t run = begin; run < end; ++run) {
            const std::uint64_t first = run % runs_per_row * kProjectionWidth;
            for (std::uint64_t column = first; column < std::min(first + kProjectionWidth, size.n);
                 ++column) {
                const double weight = projection_weight(product, column);
                product.b.values((run / runs_per_row * size.n + column) * size.k + first_k,
                                 std::span(row).first(depth));
                for (std::uint64_t at = 0; at < depth; ++at) {
                    folded[run * depth + at] += weight * row[at];
                }
            }
        }
    };
    parallel_ranges(size.batch * runs_per_row, 3 * depth * std::min(kProjectionWidth, size.n),
                    fold_runs);
    return folded;
}

std::vector<double> predict_projections(const Product& product, std::uint64_t runs_per_row) {
    const GemmParams& size = product.size;
    std::vector<double> projections(size.batch * size.m * runs_per_row);
    for (std::uint64_t first_k = 0; first_k < size.k; first_k += kSliceDepth) {
        const std::uint64_t depth = std::min(kSliceDepth, size.k - first_k);
        const std::vector<double> folded = fold_b(product, runs_per_row, first_k, depth);
        const auto add_rows = [&](std::uint64_t begin, std::uint64_t end) {
            Slice values{};
            for (std::uint64_t row = begin; row < end; ++row) {
                product.a.values(row * size.k + first_k, std::span(values).first(depth));
                const double* folds = &folded[row / size.m * runs_per_row * depth];
                for (std::uint64_t run = 0; run < runs_per_row; ++run) {
                    projections[row * runs_per_row + run] +=
                        dot_product(values.data(), folds + run * depth, depth);
                }
            }
        };
        parallel_ranges(size.batch * size.m, depth * (2 + runs_per_row / 4), add_rows);
    }
    return projections;
}

/// One entry at random from each of some equal stretches of C.
std::vector<SampledEntry> sample_entries(const Product& product) {
    std::vector<SampledEntry> samples(std::min(kMostSamples, product.entries()));
    const std::uint64_t stretch = product.entries() / samples.size();
    for (std::uint64_t at = 1; at < samples.size(); ++at) {
        samples[at].index = at * stretch + random_bits(~product.a.seed, at) % stretch;
    }
    samples.back().index = product.entries() - 1;
    parallel_ranges(samples.size(), 5 * product.size.k, [&](std::uint64_t at, std::uint64_t end) {
        for (; at < end; ++at) {
            samples[at].value = product.entry(samples[at].index);
        }
    });
    return samples;
}

}  // namespace

double Product::entry(std::uint64_t index) const {
    const std::uint64_t a_row = index / size.n;
    const std::uint64_t b_row = a_row / size.m * size.n + index % size.n;
    Slice left;
    Slice right;
    double sum = 0;
    for (std::uint64_t first_k = 0; first_k < size.k; first_k += kSliceDepth) {
        const std::uint64_t depth = std::min(kSliceDepth, size.k - first_k);
        a.values(a_row * size.k + first_k, std::span(left).first(depth));
        b.values(b_row * size.k + first_k, std::span(right).first(depth));
        sum += dot_product(left.data(), right.data(), depth);
    }
    return sum;
}

double projection_weight(const Product& product, std::uint64_t column) {
    const std::uint64_t bits = random_bits(~product.b.seed, column);
    const double magnitude = 1 + static_cast<double>(bits & 0xFFU) / 1024;
    return (bits & 0x100U) != 0 ? -magnitude : magnitude;
}

Reference::Reference(const Product& of)
    : product(of),
      runs_per_row(ceil_div(of.size.n, kProjectionWidth)),
      projections(predict_projections(of, runs_per_row)),
      samples(sample_entries(of)) {}

}  // namespace bench4xpu::gemm

#include "workloads/gemm/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <vector>

#include "core/parallel.hpp"
#include "workloads/gemm/tolerance.hpp"

namespace bench4xpu::gemm {
namespace {

/// Walks through C a piece at a time, so that host memory stays small.
class ProductChecker {
public:
    explicit ProductChecker(const Reference& reference)
        : m_reference(reference),
          m_product(reference.product),
          m_type(m_product.a.type),
          m_tolerance(m_type, m_product.size.k),
          m_weights(m_product.size.n) {
        for (std::uint64_t column = 0; column < m_weights.size(); ++column) {
            m_weights[column] = projection_weight(m_product, column);
        }
    }

    Comparison compare(Buffer& c) {
        constexpr std::uint64_t kRunsPerPiece = 1U << 15U;
        const std::uint64_t runs = m_reference.projections.size();
        auto sample = m_reference.samples.begin();
        double largest_error = 0;
        double largest_entry = 0;
        for (std::uint64_t begin = 0; begin < runs; begin += kRunsPerPiece) {
            const std::uint64_t end = std::min(begin + kRunsPerPiece, runs);
            read_piece(c, begin, end);
            if (const std::uint64_t run = first_wrong_run(begin, end); run != end) {
                return {describe(worst_entry(run))};
            }
            for (; sample != m_reference.samples.end() && sample->index < start(end); ++sample) {
                const double error = std::abs(stored(sample->index) - sample->value);
                if (error > m_tolerance.limit(1, sample->value * sample->value)) {
                    return {describe(sample->index)};
                }
                largest_error = std::max(largest_error, error);
                largest_entry = std::max(largest_entry, std::abs(sample->value));
            }
        }
        return {std::nullopt, largest_entry > 0 ? largest_error / largest_entry : 0};
    }

private:
    /// The index in C of a run's first entry.
    [[nodiscard]] std::uint64_t start(std::uint64_t run) const {
        return run / m_reference.runs_per_row * m_product.size.n +
               run % m_reference.runs_per_row * kProjectionWidth;
    }

    void read_piece(Buffer& c, std::uint64_t begin_run, std::uint64_t end_run) {
        const std::uint64_t entry_bytes = size_of(result_type(m_type));
        m_piece_start = start(begin_run);
        m_piece.resize((start(end_run) - m_piece_start) * entry_bytes);
        c.read(m_piece_start * entry_bytes, m_piece);
    }

    void load(std::uint64_t index, std::span<double> into) const {
        load_results(m_type, &m_piece[(index - m_piece_start) * size_of(result_type(m_type))],
                     into);
    }

    [[nodiscard]] double stored(std::uint64_t index) const {
        double value = 0;
        load(index, {&value, 1});
        return value;
    }

    [[nodiscard]] bool run_agrees(std::uint64_t run) const {
        std::array<double, kProjectionWidth> entries;
        const std::uint64_t first = start(run);
        const std::uint64_t count = start(run + 1) - first;
        load(first, std::span(entries).first(count));
        const double* weights = &m_weights[first % m_product.size.n];
        double sum = 0;
        double weight_squares = 0;
        double term_squares = 0;
        for (std::uint64_t at = 0; at < count; ++at) {
            const double term = weights[at] * entries[at];
            sum += term;
            weight_squares += weights[at] * weights[at];
            term_squares += term * term;
        }
        // An infinite entry would bring an infinite limit with it.
        return std::isfinite(term_squares) && std::abs(sum - m_reference.projections[run]) <=
                                                  m_tolerance.limit(weight_squares, term_squares);
    }

    /// `end` where all agree.
    [[nodiscard]] std::uint64_t first_wrong_run(std::uint64_t begin, std::uint64_t end) const {
        std::mutex guard;
        std::uint64_t first = end;
        const auto search = [&](std::uint64_t from, std::uint64_t to) {
            for (std::uint64_t run = begin + from; run < begin + to; ++run) {
                if (!run_agrees(run)) {
                    const std::lock_guard lock(guard);
                    first = std::min(first, run);
                    return;
                }
            }
        };
        parallel_ranges(end - begin, 2 * kProjectionWidth, search);
        return first;
    }

    [[nodiscard]] std::uint64_t worst_entry(std::uint64_t run) const {
        std::uint64_t worst = start(run);
        double worst_error = 0;
        for (std::uint64_t index = start(run); index < start(run + 1); ++index) {
            const double error = std::abs(stored(index) - m_product.entry(index));
            if (std::isnan(error)) {
                return index;
            }
            if (error > worst_error) {
                worst = index;
                worst_error = error;
            }
        }
        return worst;
    }

    [[nodiscard]] std::string describe(std::uint64_t index) const {
        const GemmParams& size = m_product.size;
        const int digits = m_type == Type::Fp64 ? 17 : 10;
        return fmt::format("C[{}][{}][{}] is {:.{}g}, but should be {:.{}g}",
                           index / size.n / size.m, index / size.n % size.m, index % size.n,
                           stored(index), digits, m_product.entry(index), digits);
    }

    const Reference& m_reference;
    const Product& m_product;
    Type m_type;
    Tolerance m_tolerance;
    std::vector<double> m_weights;
    std::vector<std::byte> m_piece;
    std::uint64_t m_piece_start = 0;
};

}  // namespace

Comparison compare_product(const Reference& reference, Buffer& c) {
    return ProductChecker(reference).compare(c);
}

}  // namespace bench4xpu::gemm

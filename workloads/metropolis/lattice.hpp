// The packed lattice of params.h as the host sees it: its start, and what is read off its end.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/workload.hpp"
#include "workloads/metropolis/model.hpp"

namespace bench4xpu {

/// Both extents are even.
struct LatticeSize {
    std::uint64_t side = 2;
    std::uint64_t rows = 2;

    [[nodiscard]] double sites() const { return static_cast<double>(side * rows); }
    [[nodiscard]] std::uint64_t row_words() const { return ceil_div(side / 2, 32); }
    [[nodiscard]] std::uint64_t words() const { return 2 * rows * row_words(); }

    /// The index of a row's first word.
    [[nodiscard]] std::uint64_t row_start(std::uint64_t colour, std::uint64_t row) const {
        return (colour * rows + row) * row_words();
    }

    /// The bits that hold sites in the word at this index.
    [[nodiscard]] u32 site_bits(std::uint64_t index) const {
        return (index + 1) % row_words() != 0 ? ~0U : ~0U >> (32 * row_words() - side / 2);
    }
};

/// Gives `count` words of a lattice from index `first` on.
using LatticeWords = std::function<std::vector<u32>(std::uint64_t first, std::uint64_t count)>;

LatticeWords words_of(Buffer& lattice);

/// A hash of every word and its position, those bits that hold no site included.
std::uint64_t lattice_checksum(Buffer& lattice, const LatticeSize& size);

/// Per site.
struct Observables {
    double energy = 0;
    double magnetization = 0;
};

/// None where a bit that holds no site is set.
std::optional<Observables> observe(Buffer& lattice, const LatticeSize& size,
                                   const IsingModel& model);

/// A binary PBM image, with the spins that are down in black.
std::string lattice_image(Buffer& lattice, const LatticeSize& size);

}  // namespace bench4xpu

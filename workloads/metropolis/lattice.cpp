#include "workloads/metropolis/lattice.hpp"

#include <fmt/core.h>

#include <bit>

#include "core/random.hpp"
#include "workloads/elements.hpp"

namespace bench4xpu {
namespace {

/// One row's sites at even x, and those at odd x.
struct LatticeRow {
    std::span<const u32> even;
    std::span<const u32> odd;
};

/// Calls `visit(row)` from the top down, reading a few megabytes at a time.
template <class Visit>
void for_each_lattice_row(Buffer& lattice, const LatticeSize& size, Visit visit) {
    const std::uint64_t words = size.row_words();
    const std::uint64_t piece_rows = ceil_div(std::uint64_t{1} << 19U, words);
    for (std::uint64_t first = 0; first < size.rows; first += piece_rows) {
        const std::uint64_t rows = std::min(piece_rows, size.rows - first);
        const std::array colours{
            read_elements<u32>(lattice, size.row_start(0, first), rows * words),
            read_elements<u32>(lattice, size.row_start(1, first), rows * words)};
        for (std::uint64_t row = 0; row < rows; ++row) {
            const std::uint64_t parity = (first + row) % 2;
            visit(LatticeRow{std::span(colours[parity]).subspan(row * words, words),
                             std::span(colours[1 - parity]).subspan(row * words, words)});
        }
    }
}

/// The set bits of two words, in one go.
std::uint64_t ones_in(u32 first, u32 second) {
    return std::popcount(std::uint64_t{first} << 32U | second);
}

}  // namespace

LatticeWords words_of(Buffer& lattice) {
    return [&lattice](std::uint64_t first, std::uint64_t count) {
        return read_elements<u32>(lattice, first, count);
    };
}

std::uint64_t lattice_checksum(Buffer& lattice, const LatticeSize& size) {
    std::uint64_t sum = 0;
    for_each_element<std::uint64_t>(
        lattice, {0, size.words() / 2},
        [&](std::uint64_t index, std::uint64_t pair) { sum += random_bits(pair, index); });
    return sum;
}

std::optional<Observables> observe(Buffer& lattice, const LatticeSize& size,
                                   const IsingModel& model) {
    const std::uint64_t words = size.row_words();
    const std::uint64_t last_bit = (size.side / 2 - 1) % 32;
    auto even_above = read_elements<u32>(lattice, size.row_start(1, size.rows - 1), words);
    auto odd_above = read_elements<u32>(lattice, size.row_start(0, size.rows - 1), words);
    std::uint64_t down = 0;
    std::uint64_t opposed = 0;
    u32 strays = 0;
    for_each_lattice_row(lattice, size, [&](const LatticeRow& row) {
        const auto [even, odd] = row;
        strays |= (even.back() | odd.back()) >> last_bit >> 1U;
        for (std::uint64_t word = 0; word < words; ++word) {
            const u32 carried =
                word + 1 < words ? even[word + 1] << 31U : (even[0] & 1) << last_bit;
            const u32 right_of_odd = even[word] >> 1U | carried;
            down += ones_in(even[word], odd[word]);
            opposed += ones_in(even[word] ^ odd[word], odd[word] ^ right_of_odd) +
                       ones_in(even[word] ^ even_above[word], odd[word] ^ odd_above[word]);
            even_above[word] = even[word];
            odd_above[word] = odd[word];
        }
    });
    if (strays != 0) {
        return std::nullopt;
    }
    const double magnetization = 1 - 2 * static_cast<double>(down) / size.sites();
    const double bonds = 2 - 2 * static_cast<double>(opposed) / size.sites();
    return Observables{-model.coupling * bonds - model.field * magnetization, magnetization};
}

std::string lattice_image(Buffer& lattice, const LatticeSize& size) {
    // Four sites of one parity, as every second pixel of a byte whose first pixel is its top bit.
    const auto pixels = [](std::span<const u32> sites, std::uint64_t byte) {
        const u32 four = sites[byte / 8] >> (byte % 8 * 4);
        return (four & 1) << 7U | (four & 2) << 4U | (four & 4) << 1U | (four & 8) >> 2U;
    };
    const std::uint64_t row_bytes = ceil_div(size.side, 8);
    std::string image = fmt::format("P4\n{} {}\n", size.side, size.rows);
    image.reserve(image.size() + size.rows * row_bytes);
    for_each_lattice_row(lattice, size, [&](const LatticeRow& row) {
        for (std::uint64_t byte = 0; byte < row_bytes; ++byte) {
            image += static_cast<char>(pixels(row.even, byte) | pixels(row.odd, byte) >> 1U);
        }
    });
    return image;
}

}  // namespace bench4xpu

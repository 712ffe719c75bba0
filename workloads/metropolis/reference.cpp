#include "workloads/metropolis/reference.hpp"

#include <algorithm>

namespace bench4xpu {
namespace {

constexpr auto kSiteMasks = [] {
    std::array<u32, 32> masks{};
    for (u32 site = 0; site < masks.size(); ++site) {
        masks[site] = 1U << site;
    }
    return masks;
}();

/// The uniform numbers of the 32 sites of one word.
std::array<u32, 32> site_numbers(const Seed& seed, u32 column, u32 row, u32 step) {
    std::array<u32, 32> numbers{};
    for (u32 draw = 0; draw < kDrawsPerWord; ++draw) {
        const auto planes = reference_philox({column, row, step, draw}, {seed.w, seed.z});
        for (u32 site = 0; site < numbers.size(); ++site) {
            const auto bit = [&](int plane) {
                return u32{(planes[plane] & kSiteMasks[site]) != 0};
            };
            numbers[site] = 16 * numbers[site] + 8 * bit(0) + 4 * bit(1) + 2 * bit(2) + bit(3);
        }
    }
    return numbers;
}

}  // namespace

std::array<u32, 4> reference_philox(std::array<u32, 4> counter, std::array<u32, 2> key) {
    for (int round = 0; round < 10; ++round) {
        const std::uint64_t left = std::uint64_t{0xD2511F53} * counter[0];
        const std::uint64_t right = std::uint64_t{0xCD9E8D57} * counter[2];
        counter = {static_cast<u32>(right >> 32U) ^ counter[1] ^ key[0], static_cast<u32>(right),
                   static_cast<u32>(left >> 32U) ^ counter[3] ^ key[1], static_cast<u32>(left)};
        key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
    }
    return counter;
}

std::vector<u8> read_window(const LatticeWords& words, const LatticeSize& size,
                            const LatticeWindow& window) {
    std::vector<u8> spins(window.width * window.height);
    // Each read from a device has its delay, so rows that lie together are read together.
    const std::uint64_t most_rows = ceil_div(std::uint64_t{1} << 18U, size.row_words());
    for (std::uint64_t done = 0; done < window.height;) {
        const std::uint64_t top = (window.top + done) % size.rows;
        const std::uint64_t rows = std::min({most_rows, window.height - done, size.rows - top});
        const std::array colours{words(size.row_start(0, top), rows * size.row_words()),
                                 words(size.row_start(1, top), rows * size.row_words())};
        for (std::uint64_t row = 0; row < rows; ++row, ++done) {
            for (std::uint64_t across = 0; across < window.width; ++across) {
                const std::uint64_t x = (window.left + across) % size.side;
                const u32 word = colours[(x + top + row) % 2][row * size.row_words() + x / 64];
                spins[done * window.width + across] = word >> (x / 2 % 32) & 1;
            }
        }
    }
    return spins;
}

void sweep_window(const IsingModel& model, const LatticeSize& size, const LatticeWindow& window,
                  Range sweeps, std::vector<u8>& spins) {
    std::array<u32, 10> thresholds{};
    for (u32 entry = 0; entry < thresholds.size(); ++entry) {
        thresholds[entry] = model.threshold(entry >= 5, entry % 5);
    }
    const auto [left, top, width, height] = window;
    for (std::uint64_t step = 2 * sweeps.first; step < 2 * sweeps.end; ++step) {
        for (std::uint64_t down = 0; down < height; ++down) {
            const std::uint64_t y = (top + down) % size.rows;
            const u8* above = &spins[(down + height - 1) % height * width];
            const u8* below = &spins[(down + 1) % height * width];
            u8* level = &spins[down * width];
            std::array<u32, 32> numbers{};
            std::uint64_t x = left + (y + step) % 2;
            for (std::uint64_t at = x - left; at < width; at += 2, x += 2) {
                x -= x >= size.side ? size.side : 0;
                if (at < 2 || x % 64 < 2) {
                    numbers = site_numbers(model.seed, x / 64, y, step);
                }
                const u32 neighbours = above[at] + below[at] + level[(at == 0 ? width : at) - 1] +
                                       level[at + 1 == width ? 0 : at + 1];
                level[at] ^= numbers[x / 2 % 32] < thresholds[5 * level[at] + neighbours] ? 1 : 0;
            }
        }
    }
}

}  // namespace bench4xpu

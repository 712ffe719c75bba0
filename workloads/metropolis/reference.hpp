// The serial reference: a byte per spin, and all 28 bits of every site's number, with a Philox of
// its own.
#pragma once

#include <array>
#include <vector>

#include "workloads/metropolis/lattice.hpp"

namespace bench4xpu {

std::array<u32, 4> reference_philox(std::array<u32, 4> counter, std::array<u32, 2> key);

/// A rectangle of the lattice, which may wrap around its edges. All four numbers are even.
struct LatticeWindow {
    std::uint64_t left = 0;
    std::uint64_t top = 0;
    std::uint64_t width = 0;
    std::uint64_t height = 0;
};

/// The window's spins, row by row, with 1 for down.
std::vector<u8> read_window(const LatticeWords& words, const LatticeSize& size,
                            const LatticeWindow& window);

/// Runs `sweeps` on a window as if it were periodic itself. Where it is narrower than the lattice,
/// that is false at its edges, and the error moves inwards by two sites a sweep.
void sweep_window(const IsingModel& model, const LatticeSize& size, const LatticeWindow& window,
                  Range sweeps, std::vector<u8>& spins);

}  // namespace bench4xpu

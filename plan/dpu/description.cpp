#include "plan/dpu/description.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace bench4xpu::dpu {
namespace {

/// Whether two statements of one fact can both be true. An empty one says nothing.
template <class Fact>
bool agree(const Fact& one, const Fact& other) {
    return one == Fact{} || other == Fact{} || one == other;
}

template <class Fact>
void fill_in(Fact& known, const Fact& other) {
    if (known == Fact{}) {
        known = other;
    }
}

void fill_in(Configuration& known, const Configuration& other) {
    fill_in(known.architecture, other.architecture);
    fill_in(known.target_version, other.target_version);
    fill_in(known.ram_usage, other.ram_usage);
    fill_in(known.fingerprint, other.fingerprint);
    for (std::size_t feature = 0; feature < kFeatureCount; ++feature) {
        fill_in(known.features.at(feature), other.features.at(feature));
    }
}

bool agree(const Configuration& one, const Configuration& other) {
    const bool same_size = one.ops_per_cycle() && one.ops_per_cycle() == other.ops_per_cycle();
    return (same_size || agree(one.architecture, other.architecture)) &&
           agree(one.target_version, other.target_version) &&
           agree(one.ram_usage, other.ram_usage) && agree(one.fingerprint, other.fingerprint) &&
           std::equal(one.features.begin(), one.features.end(), other.features.begin(),
                      agree<std::optional<bool>>);
}

bool cores_agree(const Core& one, const Core& other) {
    return agree(one.configuration, other.configuration) &&
           agree(one.frequency_mhz, other.frequency_mhz);
}

}  // namespace

std::optional<std::uint64_t> Configuration::ops_per_cycle() const {
    const bool zynq = architecture.starts_with("DPUCZD") || architecture.starts_with("DPUv2");
    const std::size_t mark = ('_' + architecture).find("_B");
    if (mark == std::string::npos || (mark != 0 && !zynq)) {
        return std::nullopt;
    }
    std::uint32_t count = 0;
    std::from_chars(&architecture[mark + 1], architecture.data() + architecture.size(), count);
    return count > 0 ? std::optional<std::uint64_t>(count) : std::nullopt;
}

std::optional<double> Core::peak_gops() const {
    const auto operations = configuration.ops_per_cycle();
    if (!operations || !frequency_mhz) {
        return std::nullopt;
    }
    return static_cast<double>(*operations) * *frequency_mhz / 1000;
}

const Core& Board::fastest_core() const {
    return *std::max_element(cores.begin(), cores.end(), [](const Core& one, const Core& other) {
        return one.peak_gops() < other.peak_gops();
    });
}

std::optional<double> Board::peak_gops() const {
    double total = 0;
    for (const Core& core : cores) {
        if (!core.peak_gops()) {
            return std::nullopt;
        }
        total += *core.peak_gops();
    }
    return total;
}

void Description::add(Board board) {
    for (Board& known : boards) {
        if (std::equal(known.cores.begin(), known.cores.end(), board.cores.begin(),
                       board.cores.end(), cores_agree)) {
            for (std::size_t core = 0; core < known.cores.size(); ++core) {
                fill_in(known.cores[core].configuration, board.cores[core].configuration);
                fill_in(known.cores[core].frequency_mhz, board.cores[core].frequency_mhz);
            }
            return;
        }
    }
    boards.push_back(std::move(board));
}

void Description::add(CompiledKernel kernel) {
    for (CompiledKernel& known : kernels) {
        // The compiler rounds the workload to two decimals, and ddump to three.
        const bool same_work = !known.workload_mop || !kernel.workload_mop ||
                               std::abs(*known.workload_mop - *kernel.workload_mop) < 0.01;
        if (known.name == kernel.name && same_work &&
            agree(known.compiled_for, kernel.compiled_for)) {
            if (kernel.format == "ddump" && kernel.workload_mop) {
                std::swap(known, kernel);
            }
            fill_in(known.workload_mop, kernel.workload_mop);
            fill_in(known.compiled_for, kernel.compiled_for);
            return;
        }
    }
    kernels.push_back(std::move(kernel));
}

}  // namespace bench4xpu::dpu

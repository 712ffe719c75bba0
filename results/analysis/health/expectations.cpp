// docs/health.md lists these shares with their sources.
#include "results/analysis/health/expectations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "results/text/field_text.hpp"
#include "results/text/units.hpp"

namespace bench4xpu::health {
namespace {

/// The one model on which these very tests were measured.
constexpr std::string_view kMeasuredModel = "NVIDIA H100 80GB HBM3";
constexpr double kMeasuredWatts = 700;

struct Share {
    std::string_view applies_to;
    double fraction;
    std::string_view source;
};

/// Of the bus's rate, by architecture.
constexpr auto kMemoryShares = std::to_array<Share>({
    {"sm_70", 0.90, "clpeak gets on a V100"},
    {"sm_75", 0.79, "clpeak gets on a T4"},
    {"sm_80", 0.91, "clpeak gets on an A100"},
    {"sm_86", 0.79, "clpeak gets on a T4, which also has GDDR"},
    {"sm_89", 0.79, "clpeak gets on a T4, which also has GDDR"},
    {"sm_90", 0.90, "measured on an H100"},
    {"sm_100", 0.83, "published for a B200"},
    {"sm_120", 0.79, "clpeak gets on a T4, which also has GDDR"},
});

/// By name: models of one architecture, such as the H100 and the H20, differ in their matrix units.
struct MatrixUnits {
    Share share;
    double flop_per_clock;  ///< of one SM, in bf16
    std::string_view variant;
};

constexpr auto kMatrixUnits = std::to_array<MatrixUnits>({
    {{"A100", 0.87, "published for an A100"}, 2048, "vendor"},
    {{"H100", 0.80, "published for an H100"}, 4096, "tuned"},
    {{"H200", 0.80, "published for an H100"}, 4096, "tuned"},
    {{"B200", 0.78, "published for a B200"}, 8192, "vendor"},
});

constexpr double kVectorShare = 0.97;
constexpr double kPcieShare = 0.84;
/// What the measured model sustains under its default power cap, of the peak at its rated clock.
constexpr double kSustainedMatrixShare = 0.67;

bool is_measured(const DeviceInfo& device) {
    return device.name == kMeasuredModel;
}

Expectation share_of(double peak, std::string_view what, const Share& share, const Sweep& sweep) {
    const bool measured = is_measured(sweep.device);
    return {share.fraction * peak,
            fmt::format("{:.0f}% of {} {}{}", 100 * share.fraction, what,
                        format_rate(peak, sweep.rate_unit),
                        measured ? "" : fmt::format(", as {}", share.source)),
            !measured};
}

/// The rated one, unless the ordinary power cap held the card below it.
double fair_clock_mhz(const Sweep& sweep) {
    const Readings settled = readings_of(settled_points(sweep));
    const auto rated = static_cast<double>(sweep.device.clock_mhz);
    const bool ordinary_cap = settled.capped > 0 && !settled.is_limit_lowered();
    return ordinary_cap ? std::min(rated, settled.clock_mhz.value_or(rated)) : rated;
}

Expectation arithmetic(double flop_per_clock, double mhz, const Share& share, const Sweep& sweep) {
    const auto units = static_cast<double>(sweep.device.compute_units);
    return share_of(units * flop_per_clock * mhz * 1e6,
                    fmt::format("the peak of {:.0f} SMs at {:.0f} MHz,", units, mhz), share, sweep);
}

std::optional<Expectation> matrix(const Sweep& sweep) {
    const DeviceInfo& device = sweep.device;
    const auto* units = std::ranges::find_if(kMatrixUnits, [&](const MatrixUnits& one) {
        return device.name.find(one.share.applies_to) != std::string::npos &&
               one.variant == sweep.variant;
    });
    if (units == kMatrixUnits.end()) {
        return std::nullopt;
    }
    const Readings settled = readings_of(settled_points(sweep));
    // The same chip with as many watts should sustain as much, whatever clock its cap leaves it.
    if (is_measured(device) || (exact_text(device.details, "architecture") == "sm_90" &&
                                settled.driver.default_power_limit_w >= kMeasuredWatts)) {
        return arithmetic(units->flop_per_clock, static_cast<double>(device.clock_mhz),
                          {"", kSustainedMatrixShare, "measured on an H100"}, sweep);
    }
    // With no reading of the clock, a card under its power cap would look slow.
    if (!settled.clock_mhz) {
        return std::nullopt;
    }
    return arithmetic(units->flop_per_clock, fair_clock_mhz(sweep), units->share, sweep);
}

std::optional<Expectation> host_link(const DriverReport& driver, const Sweep& sweep) {
    const double generation = driver.pcie_max_generation.value_or(0);
    if (generation < 3 || generation > 5 || !(driver.pcie_max_width > 0)) {
        return std::nullopt;
    }
    // 8 GT/s on each lane in generation 3, doubled in each later one, with 128 data bits in 130.
    const double lane = 1e9 * 128 / 130 * (generation == 3 ? 1 : generation == 4 ? 2 : 4);
    return share_of(lane * *driver.pcie_max_width,
                    fmt::format("PCIe {:.0f}.0 x{:.0f}'s", generation, *driver.pcie_max_width),
                    {"", kPcieShare, "measured on an H100"}, sweep);
}

/// Only through a switch does each pair of GPUs have all the links to itself.
std::optional<Expectation> peer_link(const DriverReport& driver, const Sweep& sweep) {
    constexpr double kLinkRate = 25e9;
    constexpr double kShare = 0.74;
    if (!(driver.switch_links > 0) || exact_text(sweep.device.details, "architecture") != "sm_90") {
        return std::nullopt;
    }
    const double peak = *driver.switch_links * kLinkRate;
    return Expectation{kShare * peak,
                       fmt::format("74% of {:.0f} NVLinks' {}, as Azure's node checks ask",
                                   *driver.switch_links, format_rate(peak, sweep.rate_unit)),
                       true};
}

}  // namespace

std::optional<Expectation> rated_expectation(const Subject& subject, const Sweep& sweep) {
    const DeviceInfo& device = sweep.device;
    const auto* memory = std::ranges::find(
        kMemoryShares, exact_text(device.details, "architecture"), &Share::applies_to);
    if (memory == kMemoryShares.end() || device.clock_mhz == 0 || device.on_host() ||
        find_field(device.details, "mig_instance") != nullptr) {
        return std::nullopt;
    }
    const auto bus = static_cast<double>(device.memory_bus_bytes_per_s());
    switch (sweep.health->test) {
        case HealthTest::Bandwidth:
            return bus > 0 ? std::optional(share_of(bus, "its memory bus's", *memory, sweep))
                           : std::nullopt;
        case HealthTest::VectorLoad:
            if (!is_measured(device) && !subject.readings.clock_mhz) {
                return std::nullopt;
            }
            return arithmetic(2 * static_cast<double>(device.lanes_per_unit), fair_clock_mhz(sweep),
                              {"", kVectorShare, "measured on an H100"}, sweep);
        case HealthTest::MatrixLoad:
            return matrix(sweep);
        case HealthTest::ToDevice:
        case HealthTest::ToHost:
            return host_link(subject.readings.driver, sweep);
        case HealthTest::Link:
            return peer_link(subject.readings.driver, sweep);
        default:
            return std::nullopt;
    }
}

}  // namespace bench4xpu::health

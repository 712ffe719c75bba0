#include "results/analysis/survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "results/analysis/analysis.hpp"
#include "results/analysis/ceilings.hpp"
#include "results/text/field_text.hpp"
#include "results/text/units.hpp"

namespace bench4xpu {
namespace {

constexpr double kNearItsCeiling = 0.5;
/// Past this, a workload uses what the ceiling leaves out, or the ceiling was disturbed.
constexpr double kWellPastItsCeiling = 1.25;

struct Limit {
    Bound bound;
    std::string name;
    double fraction = 0;
};

/// The level that holds its tensors. With a cold cache there is no footprint, and that is memory.
Limit memory_limit(const Point& peak, const Ceilings& ceilings) {
    const double rate = peak.bytes_moved / peak.time.median_s;
    const auto footprint = number_field(peak.details, "footprint_bytes");
    for (const auto& [name, level] : ceilings.caches) {
        if (footprint && footprint <= level.bytes) {
            return {Bound::Memory, name + " bandwidth", rate / level.rate};
        }
    }
    return {Bound::Memory, "memory bandwidth", rate / ceilings.bytes_per_s};
}

/// Work that is rated in operations meets only the peaks of its own type. Any other computes in
/// fp32 where its type has none.
std::vector<Limit> arithmetic_limits(const Sweep& sweep, const Point& peak,
                                     const Ceilings& ceilings) {
    if (const auto unit = unit_share(peak)) {
        return {
            {sweep.ceiling_of.value_or(Bound::Arithmetic), "the " + unit->name, unit->fraction}};
    }
    if (const auto found = ceilings.units.find(sweep.workload); found != ceilings.units.end()) {
        return {{Bound::Arithmetic, "the " + found->second.name, peak.rate() / found->second.rate}};
    }
    const bool counts_operations = sweep.rate_unit.ends_with("OP/s");
    std::string type = exact_text(sweep.parameters, "type");
    type = type.empty() || !(counts_operations || ceilings.vector_rates.contains(type)) ? "fp32"
                                                                                        : type;
    const double rate = peak.operations / peak.time.median_s;
    std::vector<Limit> limits;
    if (const auto found = ceilings.vector_rates.find(type);
        found != ceilings.vector_rates.end() && sweep.ceiling_of != Bound::Matrix) {
        limits.push_back({Bound::Arithmetic, type + " vector peak", rate / found->second});
    }
    if (const auto found = ceilings.matrix_rates.find(type);
        found != ceilings.matrix_rates.end() && counts_operations) {
        limits.push_back({Bound::Matrix, type + " matrix peak", rate / found->second});
    }
    return limits;
}

void find_bound(const Sweep& sweep, const Point& peak, const Ceilings& ceilings,
                RooflinePosition& position) {
    position.bound = sweep.ceiling_of;
    if (is_footprint_sweep(sweep)) {
        return;
    }
    std::vector<Limit> limits = arithmetic_limits(sweep, peak, ceilings);
    // With its own arithmetic unmeasured, how far it is from the other ceilings would mislead.
    const double least =
        limits.empty() || limits.back().fraction > kWellPastItsCeiling ? kNearItsCeiling : 0;
    limits.push_back(memory_limit(peak, ceilings));
    limits.push_back({Bound::Launch, "the launch rate",
                      number_field(peak.details, "launches").value_or(1) / peak.time.median_s /
                          ceilings.launches_per_s});
    for (const Limit& limit : limits) {
        if (sweep.ceiling_of.value_or(limit.bound) == limit.bound &&
            limit.fraction <= kWellPastItsCeiling &&
            limit.fraction > position.fraction.value_or(sweep.ceiling_of ? 0 : least)) {
            position.fraction = limit.fraction;
            position.ceiling = limit.name;
            position.bound = limit.fraction >= kNearItsCeiling ? limit.bound : sweep.ceiling_of;
        }
    }
}

}  // namespace

std::string RooflinePosition::text() const {
    return fraction ? format_percent(*fraction) + " of " + ceiling : "";
}

std::vector<RooflinePosition> positions(const Record& record) {
    std::vector<RooflinePosition> all(record.sweeps.size());
    for (const Hardware& hardware : hardware_of(record)) {
        for (const std::size_t index : hardware.sweeps) {
            const Sweep& sweep = record.sweeps[index];
            all[index] = {index, peak_point(sweep)};
            if (const auto peak = all[index].peak) {
                find_bound(sweep, sweep.points[*peak], hardware.ceilings, all[index]);
            }
        }
    }
    return all;
}

bool has_ceilings(const Record& record) {
    return std::ranges::all_of(std::array{Bound::Memory, Bound::Arithmetic}, [&](Bound bound) {
        return std::ranges::count(record.sweeps, bound, &Sweep::ceiling_of) > 0;
    });
}

bool is_survey(const Record& record) {
    constexpr std::size_t kMostSweeps = 1000;
    const bool by_name = exact_text(record.environment, "command").starts_with("bench4xpu survey");
    return record.sweeps.size() <= kMostSweeps && (by_name || has_ceilings(record)) &&
           std::ranges::all_of(record.sweeps, [](const Sweep& sweep) {
               return sweep.is_peak_search() && !sweep.origin &&
                      (sweep.varies_parallelism() || is_footprint_sweep(sweep));
           });
}

std::string roofline_sentence(const Record& record, const Sweep& sweep) {
    const auto peak = peak_point(sweep);
    if (!peak || sweep.points[*peak].label.empty()) {
        return "";
    }
    const Point& point = sweep.points[*peak];
    if ((point.operations > 0) != (point.bytes_moved > 0)) {
        return "To place it on the roofline, give both --flops and --bytes.";
    }
    Ceilings ceilings;
    for (const Sweep& other : record.sweeps) {
        if (same_hardware(other.device, sweep.device)) {
            ceilings.include(other);
        }
    }
    const std::string type = exact_text(sweep.parameters, "type");
    const double arithmetic =
        ceilings.vector_rates[ceilings.vector_rates.contains(type) ? type : "fp32"];
    if (point.operations == 0 || arithmetic == 0 || ceilings.bytes_per_s == 0) {
        return "";
    }
    const double intensity = point.operations / point.bytes_moved;
    const double roof = std::min(arithmetic, intensity * ceilings.bytes_per_s);
    const double share = point.operations / point.time.median_s / roof;
    return fmt::format(
        "Roofline: at {} FLOP/B the roof is {}, set by {} (copy {}, fma {}). The fastest reaches "
        "{} of it{}.",
        format_number(intensity, 3), format_rate(roof, "FLOP/s"),
        roof < arithmetic ? "memory" : "arithmetic", format_rate(ceilings.bytes_per_s, "B/s"),
        format_rate(arithmetic, "FLOP/s"), format_percent(share),
        share > 1.1 ? ", which caches and matrix units allow" : "");
}

}  // namespace bench4xpu

#include "results/analysis/ceilings.hpp"

#include <algorithm>

#include "results/analysis/analysis.hpp"
#include "results/text/field_text.hpp"

namespace bench4xpu {

void Ceilings::include(const Sweep& sweep) {
    const auto peak = peak_point(sweep);
    // Times with copies or set-up, and rates summed over ranks, are not one device's.
    if (!peak || sweep.timing != "kernel" || sweep.points[*peak].ranks > 1) {
        return;
    }
    const auto raise = [](double& ceiling, double rate) { ceiling = std::max(ceiling, rate); };
    const double rate = sweep.points[*peak].rate();
    if (!sweep.ceiling_of) {
        if (const auto unit = unit_share(sweep.points[*peak])) {
            units[sweep.workload] = {unit->name, rate / unit->fraction};
        }
    } else if (sweep.ceiling_of == Bound::Launch) {
        raise(launches_per_s, rate);
    } else if (sweep.ceiling_of == Bound::Arithmetic || sweep.ceiling_of == Bound::Matrix) {
        auto& rates = sweep.ceiling_of == Bound::Matrix ? matrix_rates : vector_rates;
        raise(rates[exact_text(sweep.parameters, "type")], rate);
    } else if (sweep.ceiling_of == Bound::Memory && is_footprint_sweep(sweep)) {
        for (const Level& level : levels_of(sweep)) {
            if (!level.bytes) {
                raise(bytes_per_s, level.rate);
            } else if (level.rate > caches[level.name].rate) {
                caches[level.name] = level;
            }
        }
    } else if (sweep.ceiling_of == Bound::Memory) {
        const Point& point =
            sweep.points[sweep.varies_parallelism() ? *peak : fastest_points(sweep).back()];
        const auto footprint = number_field(point.details, "footprint_bytes");
        if (!footprint || *footprint > static_cast<double>(sweep.device.cache_bytes)) {
            raise(bytes_per_s, point.rate());
        }
    }
}

std::vector<Hardware> hardware_of(const Record& record) {
    std::vector<Hardware> all;
    std::map<std::string, std::vector<std::size_t>> by_origin;
    for (std::size_t index = 0; index < record.sweeps.size(); ++index) {
        const Sweep& sweep = record.sweeps[index];
        const DeviceInfo& device = sweep.device;
        // Each rank of a link is an origin too.
        std::vector<std::size_t>& known = by_origin[sweep.origin              ? sweep.origin->text()
                                                    : device.backend == "mpi" ? device.id
                                                                              : ""];
        auto found = std::ranges::find_if(
            known, [&](std::size_t at) { return same_hardware(all[at].device, device); });
        if (found == known.end()) {
            found = known.insert(known.end(), all.size());
            all.push_back({device});
        }
        Hardware& hardware = all[*found];
        if (is_second_driver(hardware.device, device)) {
            hardware.device = device;
        }
        if (std::ranges::count(hardware.ids, device.id) == 0) {
            hardware.ids.insert(
                device.id == hardware.device.id ? hardware.ids.begin() : hardware.ids.end(),
                device.id);
        }
        hardware.sweeps.push_back(index);
        hardware.ceilings.include(sweep);
    }
    return all;
}

std::optional<UnitShare> unit_share(const Point& point) {
    const double per_clock = number_field(point.details, "unit_work_per_clock").value_or(0);
    const auto clock = clock_hz(point);
    if (per_clock <= 0 || !clock || point.ranks > 1) {
        return std::nullopt;
    }
    return UnitShare{exact_text(point.details, "unit"), point.rate() / (per_clock * *clock),
                     *clock};
}

}  // namespace bench4xpu

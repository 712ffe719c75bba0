#include "results/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "results/analysis.hpp"
#include "results/ceilings.hpp"
#include "results/text_table.hpp"
#include "results/units.hpp"

namespace bench4xpu {
namespace {

void find_bound(const Sweep& sweep, const Point& peak, const Ceilings& ceilings,
                Standing& standing) {
    constexpr double kNearItsCeiling = 0.5;
    const auto share_of = [&](double amount, double ceiling_per_s) {
        return ceiling_per_s > 0 ? amount / peak.time.median_s / ceiling_per_s : 0;
    };
    if (sweep.workload == "transfer") {
        standing.bound = Bound::Link;
        return;
    }
    const double memory = share_of(peak.bytes_moved, ceilings.bytes_per_s);
    const double launch =
        share_of(number_field(peak.details, "launches").value_or(1), ceilings.launches_per_s);
    const double arithmetic = share_of(peak.operations, ceilings.operations_for(sweep));
    if (std::max(memory, launch) >= std::max(kNearItsCeiling, arithmetic)) {
        standing.bound = memory > launch ? Bound::Memory : Bound::Launch;
        standing.share = std::max(memory, launch);
    } else if (arithmetic >= kNearItsCeiling || (arithmetic > 0 && ceilings.bytes_per_s > 0)) {
        standing.bound = Bound::Arithmetic;
        standing.share = arithmetic;
    }
}

/// The workload, with the parameters that tell it from the others of its name on its device.
std::string survey_label(const Record& record, const Sweep& sweep) {
    std::string label = sweep.workload;
    for (const Field& field : sweep.parameters) {
        const auto differs = [&](const Sweep& other) {
            const FieldValue* value = find_field(other.parameters, field.name);
            return other.workload == sweep.workload && other.device.id == sweep.device.id &&
                   value != nullptr && *value != field.value;
        };
        if (std::holds_alternative<std::string>(field.value) &&
            std::ranges::any_of(record.sweeps, differs)) {
            label += ' ' + format_value(field.value);
        }
    }
    return label;
}

/// Well past its ceiling, a workload uses what that ceiling leaves out, and a percentage misleads.
std::string share_text(const Standing& standing) {
    constexpr double kWellPast = 1.5;
    if (!standing.share) {
        return "";
    }
    return *standing.share < kWellPast
               ? format_percent(*standing.share)
               : fmt::format("{:.1f} x {}", *standing.share,
                             standing.bound == Bound::Arithmetic ? "fma"
                             : standing.bound == Bound::Memory   ? "copy"
                                                                 : "launch");
}

std::string device_table(const Record& record, const std::vector<Standing>& all,
                         const DeviceInfo& device) {
    TextTable table({{"workload"},
                     {"shape", Align::Right},
                     {"rate", Align::Right},
                     {"of ceiling", Align::Right},
                     {"bound by"},
                     {"power", Align::Right},
                     {"per joule", Align::Right}});
    std::map<std::string, std::vector<std::string>> warned;  // the labels, by warning
    for (const Standing& standing : all) {
        const Sweep& sweep = record.sweeps[standing.sweep];
        if (sweep.device.id != device.id || sweep.points.empty()) {
            continue;
        }
        const std::string label = survey_label(record, sweep);
        const Point& point = sweep.points[standing.peak.value_or(0)];
        if (!point.ok()) {
            table.add_row({label}, name_of(point.status) + ": " + point.reason);
            continue;
        }
        const auto power_w = number_field(point.details, "power_w");
        const auto per_joule = number_field(point.details, "work_per_joule");
        table.add_row(
            {label,
             sweep.job_meaning == "whole_device"
                 ? ""
                 : fmt::format("{} x {}", point.groups, point.threads),
             format_rate(point.rate(), sweep.rate_unit),
             share_text(standing),
             standing.bound ? name_of(*standing.bound) : "",
             power_w ? fmt::format("{:.0f} W", *power_w) : "",
             per_joule ? format_rate(*per_joule,
                                     sweep.rate_unit.substr(0, sweep.rate_unit.find('/')) + "/J")
                       : ""});
        for (const std::string& warning : point.warnings) {
            warned[warning].push_back(label);
        }
    }
    std::string warnings;
    for (const auto& [warning, labels] : warned) {
        warnings +=
            wrap_text(fmt::format("{} ({})", warning, fmt::join(labels, ", ")), "  Warning: ");
    }
    return wrap_text(
               fmt::format("{} ({}, {}){}", device.name, device.id, name_of(device.alu),
                           device.emulated ? ", EMULATED: these are not a device's times" : "")) +
           table.render(2) + warnings + '\n';
}

}  // namespace

std::vector<Standing> standings(const Record& record) {
    std::vector<Standing> all;
    std::map<std::string, Ceilings> ceilings;
    const auto owner = [](const Sweep& sweep) {
        return sweep.device.id + (sweep.origin ? sweep.origin->text() : "");
    };
    for (const Sweep& sweep : record.sweeps) {
        const auto peak = peak_point(sweep);
        all.push_back({all.size(), peak});
        if (peak) {
            ceilings[owner(sweep)].include(sweep, sweep.points[*peak].rate());
        }
    }
    for (Standing& standing : all) {
        const Sweep& sweep = record.sweeps[standing.sweep];
        if (standing.peak) {
            find_bound(sweep, sweep.points[*standing.peak], ceilings[owner(sweep)], standing);
        }
    }
    return all;
}

std::string survey_text(const Record& record) {
    const std::vector<Standing> all = standings(record);
    std::string text;
    std::set<std::string> shown;
    for (const Sweep& sweep : record.sweeps) {
        if (shown.insert(sweep.device.id).second) {
            text += device_table(record, all, sweep.device);
        }
    }
    return text + wrap_text(
                      "The ceilings are each device's own copy, fma and launch rates. A workload "
                      "that reaches half of neither copy nor launch is bound by arithmetic. Only "
                      "its defined operations count, not its random numbers or bit logic, so that "
                      "share can be low. A multiple marks one that matrix units or caches lift past "
                      "a ceiling which does not use them.");
}

void write_survey(JsonWriter& json, const Record& record) {
    json.begin_array();
    for (const Standing& standing : standings(record)) {
        const Sweep& sweep = record.sweeps[standing.sweep];
        json.begin_object(JsonWriter::Layout::OneLine).member("sweep", standing.sweep);
        json.member("device", sweep.device.id).member("workload", sweep.workload);
        json.member("rate",
                    standing.peak ? FieldValue(sweep.points[*standing.peak].rate()) : FieldValue());
        json.member("bound", standing.bound ? FieldValue(name_of(*standing.bound)) : FieldValue());
        json.member("share", standing.share).end();
    }
    json.end();
}

}  // namespace bench4xpu

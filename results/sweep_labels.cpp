#include "results/sweep_labels.hpp"

#include <map>
#include <set>

#include "results/units.hpp"

namespace bench4xpu {
namespace {

struct Facet {
    std::string key;
    std::string text;
};

std::vector<Facet> facets_of(const Sweep& sweep) {
    std::vector<Facet> facets{{"variant", sweep.variant},
                              {"para", sweep.job_meaning == "thread" ? sweep.para : ""},
                              {"scaling", sweep.scaling},
                              {"timing", sweep.timing}};
    for (const Field& field : sweep.parameters) {
        const bool word = std::holds_alternative<std::string>(field.value);
        facets.push_back(
            {"parameter " + field.name, word ? format_value(field.value) : format_fields({field})});
    }
    facets.push_back({"device", sweep.device.id});
    facets.push_back({"origin", sweep.origin ? sweep.origin->text() : ""});
    return facets;
}

}  // namespace

std::vector<std::string> sweep_labels(const SweepList& sweeps, std::string_view ignored) {
    // Devices are told apart across the list, all else among the sweeps of one workload.
    const auto scope = [](const Sweep& sweep, const Facet& facet) {
        return std::pair(facet.key == "device" ? "" : sweep.workload, facet.key);
    };
    std::map<std::pair<std::string, std::string>, std::set<std::string>> seen;
    for (const Sweep& sweep : sweeps) {
        for (const Facet& facet : facets_of(sweep)) {
            seen[scope(sweep, facet)].insert(facet.text);
        }
    }
    std::vector<std::string> labels;
    for (const Sweep& sweep : sweeps) {
        std::string label = sweep.workload;
        for (const Facet& facet : facets_of(sweep)) {
            if (facet.key != ignored && !facet.text.empty() &&
                seen[scope(sweep, facet)].size() > 1) {
                label += ' ' + facet.text;
            }
        }
        labels.push_back(label + (sweep.device.emulated ? " [emulated]" : ""));
    }
    return labels;
}

}  // namespace bench4xpu

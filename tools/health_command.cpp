// `bench4xpu health`: is this node sound, and does it stay right and fast under load?
#include <fmt/core.h>

#include <algorithm>

#include "engine/environment.hpp"
#include "engine/mpi/health_fleet.hpp"
#include "results/analysis/health/verdict.hpp"
#include "results/record/load.hpp"
#include "results/record/record_json.hpp"
#include "support/parse.hpp"
#include "tools/console.hpp"
#include "tools/run/mpi_options.hpp"
#include "tools/run/run_config.hpp"
#include "tools/run/signals.hpp"

namespace bench4xpu {
namespace {

double seconds_within(std::string_view text, const char* option, double least_s) {
    constexpr double kMostSeconds = 100 * 24 * 3600;
    const double seconds = parse_real(text, option);
    if (seconds < least_s || seconds > kMostSeconds) {
        throw InputError(fmt::format("{}: expected {} to {:.0f} seconds (100 days), got {}", option,
                                     least_s, kMostSeconds, text));
    }
    return seconds;
}

double share_within(std::string_view text, const char* option, double most_percent) {
    const double percent =
        text.ends_with('%') ? parse_real(text.substr(0, text.size() - 1), option) : 0;
    if (percent <= 0 || percent > most_percent) {
        throw InputError(
            fmt::format("{}: expected a percentage with its sign, above 0% and up to {}%, got '{}'",
                        option, most_percent, text));
    }
    return percent / 100;
}

health::Request read_health_request(const CommandLine& line) {
    health::Request request;
    if (const auto text = line.get("duration")) {
        request.duration_s = seconds_within(*text, "--duration", 0.1);
    }
    if (const auto text = line.get("timeout")) {
        request.timeout_s = seconds_within(*text, "--timeout", 1);
    }
    if (const auto text = line.get("tolerance")) {
        request.tolerance = share_within(*text, "--tolerance", 45);
    }
    if (const auto text = line.get("memory"); text && text->ends_with('%')) {
        request.memory_share = share_within(*text, "--memory", 95);
    } else if (text) {
        request.memory_bytes = parse_count(*text, "--memory", 1024);
    }
    if (const auto path = line.get("expect")) {
        const Record record = load_record(*path);
        request.good = health::GoodNode(record, *path);
        if (!health::judge(record).value().passed()) {
            warn("--expect: " + *path + " is the record of a check that failed");
        }
    }
    return request;
}

void require_like_device(const health::GoodNode& good, const health::Node& node) {
    std::vector<std::string> names;
    for (const health::GoodNode::Model& model : good.models) {
        if (std::ranges::any_of(node.devices, [&](const FoundDevice& device) {
                return device.info.name == model.device.name &&
                       device.info.backend == model.device.backend;
            })) {
            return;
        }
        names.push_back(model.device.name + " through " + model.device.backend);
    }
    if (!names.empty()) {
        throw InputError("--expect: the record has none of these devices, only " + join(names));
    }
}

/// A node that has lost all the cards of the good one gets a verdict, and not an error.
health::Node node_to_check(Catalog& catalog, const health::GoodNode& good,
                           const DeviceRequest& wanted) {
    health::Node node;
    try {
        node = health::find_node(catalog, wanted);
    } catch (const NoDeviceError& error) {
        if (good.models.empty()) {
            throw;
        }
        node = health::node_without_devices(error.what());
    }
    std::ranges::for_each(node.warnings, warn);
    health::note_missing(good, wanted, node);
    if (node.absent.empty() || (!node.devices.empty() && node.devices[0].info.alu != Alu::Cpu)) {
        require_like_device(good, node);
    }
    return node;
}

int check_fleet(const CommandLine& line, const RunConfig& config) {
    mpi::HealthFleet fleet([&] { return read_health_request(line); }, config.devices, line.words);
    if (!fleet.leads()) {
        const StopSignals signals(exit_after_the_leader);
        if (!fleet.follow()) {
            std::_Exit(kExitDone);  // the leader's exit code is the verdict
        }
        return kExitDone;
    }
    const int exit_code = exit_code_of([&] {
        return measure_and_show(line, config, fleet.specs(), fleet.gather(),
                                [&](Observer& observer, const Record& earlier) {
                                    fleet.lead(observer, earlier);
                                    return true;
                                });
    });
    if (!fleet.dismiss()) {
        std::_Exit(exit_code);
    }
    return exit_code;
}

int check_health(const CommandLine& line) {
    RunConfig config{
        .label = "health", .destination = destination(line), .devices = device_request(line)};
    if (std::ranges::count(config.destination.formats, Format::Legacy) > 0) {
        throw InputError("--format legacy holds only pi and splutter; try csv or html");
    }
    config.text = [&](const Record& record) {
        return verdict_text(health::judge(record).value(), line.has("verbose"));
    };
    config.json = [](const Record& record) { return record_to_json(record); };
    config.verdict = [](const Record& record) {
        return health::judge(record).value().passed() ? kExitDone : kExitUnhealthy;
    };
    if (const auto ranks = mpi::read_request(line)) {
        if (ranks->mode != mpi::Mode::Fleet) {
            throw InputError("--mpi: expected fleet, got split");
        }
        return check_fleet(line, config);
    }
    const health::Request request = read_health_request(line);
    Catalog catalog;
    const health::Node node = node_to_check(catalog, request.good, config.devices);
    bool threads_ended = true;
    const int exit_code = exit_code_of([&] {
        return measure_and_show(line, config, health::fingerprint_specs(request, node),
                                describe_environment(line.words, node.devices),
                                [&](Observer& observer, const Record& earlier) {
                                    threads_ended =
                                        health::check_node(request, node, observer, earlier);
                                    return true;
                                });
    });
    if (!threads_ended) {
        std::_Exit(exit_code);
    }
    return exit_code;
}

}  // namespace

Command health_command() {
    return {
        .name = "health",
        .summary = "Test and burn in every device, and end in pass or fail with the cause.",
        .flags = concatenated(
            {{{"duration", "SECONDS", "of the burn-in (default 60)"},
              {"expect", "RECORD", "of `health` on a good node: compare this one with its rates"},
              {"tolerance", "PERCENT", "by which a rate may fall short (default 10%)"},
              {"memory", "SIZE",
               "to test on each device: bytes, or a share of what is free (default 95% of a GPU's; "
               "25% of the host's, up to 1Gi a core)"},
              {"timeout", "SECONDS",
               "a device that finishes nothing for this long is hung (default 120)"},
              {"mpi", "MODE", "fleet: under mpirun or srun, one verdict for all hosts"},
              {"verbose", "", "in a fleet, also print the tests that did not fail"}},
             device_flags(),
             destination_flags()}),
        .examples = {"health", "health --alu GPU --duration 3600 --format json,html",
                     "health --duration 10 --expect good-node.json"},
        .run = check_health};
}

}  // namespace bench4xpu

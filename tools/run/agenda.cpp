#include "tools/run/agenda.hpp"

#include <algorithm>

#include "tools/console.hpp"
#include "tools/mpi/modes.hpp"
#include "tools/run/environment.hpp"

namespace bench4xpu {

int carry_out(const CommandLine& line, Agenda agenda) {
    if (line.has("json")) {
        agenda.observer = {};
    }
    if (const auto request = mpi::read_request(line)) {
        return mpi::carry_out(line, agenda, *request);
    }
    Catalog catalog;
    const Selection selection = select_devices(catalog, agenda.devices);
    std::ranges::for_each(selection.warnings, warn);

    Campaign campaign(agenda.orders(selection.devices), agenda.destination, agenda.label,
                      describe_environment(line.words, selection.devices));
    return show_outcome(line, agenda, campaign, campaign.run(agenda.observer));
}

int show_outcome(const CommandLine& line, const Agenda& agenda, const Campaign& campaign,
                 const Record& record) {
    if (line.has("json")) {
        print(agenda.json(record));
        print_aside(campaign.written_files());
    } else {
        const std::string text = agenda.text(record);
        print(text + (text.empty() ? "" : "\n") + campaign.written_files());
    }
    return exit_code_for(record);
}

}  // namespace bench4xpu

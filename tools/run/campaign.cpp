#include "tools/run/campaign.hpp"

#include <fmt/format.h>

#include <cstring>

#include "core/text/parse.hpp"
#include "results/text_table.hpp"
#include "tools/console.hpp"
#include "tools/run/resume.hpp"
#include "tools/run/sweeper.hpp"

namespace bench4xpu {

Campaign::Campaign(std::vector<SweepOrder> orders, const Destination& destination,
                   std::string_view label, Fields environment)
    : m_orders(std::move(orders)),
      m_store(destination.base ? *destination.base : default_base(label), destination.formats,
              destination.mode, with_fingerprints(environment, m_orders)),
      m_earlier(m_store.record()) {
    require_resumable(m_earlier, with_fingerprints(std::move(environment), m_orders));
}

Record Campaign::run(const SweepObserver& observer) {
    Watchdog watchdog([this](int signal) {
        abandon(fmt::format("stopped by signal {} ({})", signal, strsignal(signal)), 128 + signal);
    });
    try {
        for (std::size_t index = 0; index < m_orders.size(); ++index) {
            const std::string progress =
                m_orders.size() > 1 ? fmt::format("sweep {}/{}, ", index + 1, m_orders.size()) : "";
            const Sweep* earlier =
                index < m_earlier.sweeps.size() ? &m_earlier.sweeps[index] : nullptr;
            Sweeper sweeper(m_orders[index],
                            {m_store, watchdog, index, earlier, progress,
                             [this](const auto& cause) { abandon(cause, kExitFailed); }});
            observer.begun(sweeper.sweep());
            sweeper.measure();
            observer.ended(sweeper.sweep());
        }
    } catch (const std::exception& error) {
        abandon(error.what(), kExitFailed);
    }
    m_written = m_store.finish(true);
    return m_store.record();
}

/// No destructor runs: the measuring thread may be stuck inside a driver.
void Campaign::abandon(const std::string& cause, int exit_code) {
    complain(cause);
    try {
        if (!m_store.finish(false).empty()) {
            complain(fmt::format("the finished points are saved; to go on, add --resume --out {}",
                                 m_store.base().string()));
        }
    } catch (const std::exception& error) {
        complain(error.what());
    }
    std::_Exit(exit_code);
}

std::string Campaign::written_files() const {
    std::string text;
    for (const std::filesystem::path& path : m_written) {
        text += "Wrote " + printable(path.string()) + '\n';
    }
    return text;
}

int exit_code_for(const Record& record) {
    std::array<std::uint64_t, 4> counts{};
    std::array<std::string, 4> first_reasons;
    for (const Sweep& sweep : record.sweeps) {
        for (const Point& point : sweep.points) {
            const auto status = static_cast<std::size_t>(point.status);
            if (counts.at(status)++ == 0) {
                first_reasons.at(status) = point.reason;
            }
        }
    }
    int code = kExitDone;
    for (const Status status : {Status::Failed, Status::Wrong}) {
        if (const auto index = static_cast<std::size_t>(status); counts.at(index) > 0) {
            complain(fmt::format("points marked {}: {}; the first: {}", name_of(status),
                                 counts.at(index), first_reasons.at(index)));
            code = kExitFailed;
        }
    }
    if (code == kExitDone && counts.at(static_cast<std::size_t>(Status::Ok)) == 0) {
        complain("nothing could run: " +
                 first_reasons.at(static_cast<std::size_t>(Status::Unsupported)));
        code = kExitNothingRan;
    }
    return code;
}

}  // namespace bench4xpu

// One device's way through the check. The speed tests and the set-up take turns, so that no device
// disturbs another's; the memory test and the burn-in run on all at once.
#include "engine/health/health.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "engine/health/board.hpp"
#include "engine/health/burn.hpp"
#include "engine/health/near_cores.hpp"
#include "engine/health/tests.hpp"
#include "engine/runner.hpp"
#include "engine/sweep/sweeper.hpp"
#include "results/analysis/health/finding.hpp"
#include "results/analysis/health/subject.hpp"
#include "results/text/field_text.hpp"
#include "support/host_memory.hpp"
#include "workloads/sizing.hpp"

namespace bench4xpu::health {
namespace {

using Clock = std::chrono::steady_clock;

/// In this order, the clock has recovered from the matrix load before the vector load is timed.
constexpr std::array kLoads{HealthTest::MatrixLoad, HealthTest::MemoryLoad, HealthTest::VectorLoad};

/// Copies, since a hung device's thread outlives the call.
struct Shared {
    Request request;
    std::vector<FoundDevice> devices;
    Record earlier;
    Board board;
};

/// Whether it has a rate, and that fails even with no like device beside it.
bool falls_short(const Sweep& sweep) {
    const Subject alone{.sweeps = {&sweep}, .readings = readings_of(good_points(sweep))};
    return rate_of(sweep) &&
           std::ranges::count(judge_speed(alone, {}), Result::Fail, &Finding::result) > 0;
}

class DeviceCheck {
public:
    DeviceCheck(Shared& shared, std::size_t seat)
        : m_shared(shared),
          m_request(shared.request),
          m_board(shared.board),
          m_seat(seat),
          m_device(shared.devices[seat]),
          m_schedule(m_request.duration_s, m_request.most_points) {}

    void check() {
        std::optional<std::string> failure;
        Fields last_readings;
        try {
            if (!was_lost()) {
                take_every_step();
            }
        } catch (const Abandoned&) {
            return;
        } catch (const std::exception& error) {
            failure = error.what();
            last_readings = m_monitor ? m_monitor->take(true).fields() : Fields();
        }
        m_loads.clear();
        m_monitor.reset();
        m_board.leave(m_seat, failure, last_readings);
    }

private:
    struct Beats final : Observer {
        explicit Beats(DeviceCheck& check) : owner(check) {}
        void progress(const std::string& /*status*/) override { owner.m_board.beat(owner.m_seat); }
        DeviceCheck& owner;
    };

    struct ReadyLoad {
        HealthTest test;
        std::unique_ptr<Load> load;
    };

    void take_every_step() {
        begin(HealthTest::Bandwidth, heading_of(spec_of(HealthTest::Bandwidth, m_device)));
        m_monitor.emplace(m_device);
        in_turn([&] {
            test_speed(HealthTest::Bandwidth, spec_of(HealthTest::Bandwidth, m_device));
            if (!m_device.info.on_host()) {
                test_host_link();
            }
            for (std::size_t seat = m_seat + 1; seat < m_shared.devices.size(); ++seat) {
                const auto spec = link_spec(m_device, m_shared.devices[seat]);
                if (spec && !m_board.has_left(seat)) {
                    test_speed(HealthTest::Link, *spec);
                }
            }
        });
        test_memory();
        m_board.meet(m_seat);
        in_turn([&] {
            for (const HealthTest test : kLoads) {
                prepare_load(test);
            }
        });
        burn_in();
    }

    void in_turn(const std::function<void()>& step) {
        for (std::size_t turn = 0; turn < m_shared.devices.size(); ++turn) {
            if (turn == m_seat) {
                step();
            }
            m_board.meet(m_seat);
        }
    }

    /// The position of a test's sweep in the resumed record.
    [[nodiscard]] std::optional<std::size_t> earlier(HealthTest test,
                                                     const std::string& peer = "") const {
        const std::vector<Sweep>& sweeps = m_shared.earlier.sweeps;
        const auto found = std::ranges::find_if(sweeps, [&](const Sweep& sweep) {
            return sweep.device.id == m_device.info.id && sweep.health &&
                   sweep.health->test == test && exact_text(sweep.parameters, "peer") == peer;
        });
        return found != sweeps.end() ? std::optional(found - sweeps.begin()) : std::nullopt;
    }

    [[nodiscard]] bool was_lost() const {
        return std::ranges::any_of(m_shared.earlier.sweeps, [&](const Sweep& sweep) {
            return sweep.device.id == m_device.info.id && sweep.health &&
                   sweep.health->test != HealthTest::Link &&
                   std::ranges::count(sweep.points, Status::Failed, &Point::status) > 0;
        });
    }

    [[nodiscard]] Sweep tagged(HealthTest test, Sweep sweep) const {
        HealthRole& role = sweep.health.emplace(HealthRole{test, m_request.tolerance});
        const auto& good_rates = m_request.good.rates;
        if (const auto good = good_rates.find(test_key(sweep)); good != good_rates.end()) {
            role.good_rate = good->second;
        }
        if (role.is_load()) {
            sweep.axis = "elapsed_s";
            sweep.axis_unit = "s";
            sweep.ceiling_of.reset();
        }
        return sweep;
    }

    /// Starting a driver, making inputs and computing a reference may rightly take a while.
    void begin(HealthTest test, Sweep heading) {
        constexpr double kLeastSetUpSeconds = 60;
        const bool is_load = HealthRole{test}.is_load();
        m_board.begin_step(m_seat, tagged(test, std::move(heading)),
                           fmt::format("{}: {}{}", m_device.info.id,
                                       is_load ? "preparing the " : "", name_of(test)),
                           std::max(m_request.timeout_s, kLeastSetUpSeconds));
    }

    /// With the sensors' readings since the last test.
    Sweep tested(HealthTest test, Sweep sweep) {
        Point& point = sweep.points.at(0);
        if (point.status == Status::Failed && test != HealthTest::Link) {  // or it may be the peer
            throw DeviceError(point.reason);
        }
        for (const Field& field : m_monitor->take(true).fields()) {
            std::erase_if(point.details, [&](const Field& old) { return old.name == field.name; });
            point.details.push_back(field);
        }
        complain_if_wrong(test, point);
        return tagged(test, std::move(sweep));
    }

    /// At once, since the verdict may be days away.
    void complain_if_wrong(HealthTest test, const Point& point) {
        if (point.status == Status::Wrong && !std::exchange(m_has_complained, true)) {
            m_board.complain(
                fmt::format("{}, {}: {}", m_device.info.id, name_of(test), point.reason));
        }
    }

    /// A rate that falls short is measured again until `deadline`, and the best is kept.
    void test_speed(HealthTest test, const SweepSpec& spec, Clock::time_point deadline = {}) {
        Sweep heading = heading_of(spec);
        if (earlier(test, exact_text(heading.parameters, "peer"))) {
            return;
        }
        begin(test, std::move(heading));
        Beats beats(*this);
        const auto measure = [&] { return tested(test, run({&spec, 1}, beats).sweeps.at(0)); };
        Sweep best = measure();
        while (Clock::now() < deadline && falls_short(best)) {
            Sweep again = measure();
            if (!rate_of(again) || rate_of(again) > rate_of(best)) {
                best = std::move(again);
            }
        }
        m_board.add_sweep(m_seat, std::move(best));
    }

    /// Others' traffic slows a sound link for seconds at a time. The cards share the time to wait.
    void test_host_link() {
        constexpr double kLongestWaitSeconds = 30;
        const auto cards = std::ranges::count_if(
            m_shared.devices, [](const FoundDevice& device) { return !device.info.on_host(); });
        const std::chrono::duration<double> wait(
            std::min(kLongestWaitSeconds, m_request.duration_s / 2) / static_cast<double>(cards));
        const auto deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(wait);
        const NearCores near(m_device.info);
        for (const HealthTest test : {HealthTest::ToDevice, HealthTest::ToHost}) {
            test_speed(test, spec_of(test, m_device), deadline);
        }
    }

    [[nodiscard]] std::uint64_t free_bytes() const {
        const std::uint64_t bytes = m_device.open()->available_bytes();
        return m_device.info.on_host() ? std::min(bytes, available_host_bytes()) : bytes;
    }

    /// Each other device needs a core to feed it.
    [[nodiscard]] std::unique_ptr<Load> load_of(const SweepSpec& spec) {
        return std::make_unique<Load>(spec, m_shared.devices.size() - 1,
                                      [this] { m_board.beat(m_seat); });
    }

    /// OpenCL cannot tell how much is free, and another process may take some: so it tries less.
    std::unique_ptr<Load> memory_load(HealthTest test, std::uint64_t bytes) {
        constexpr int kTries = 4;
        for (int tries = 1;; ++tries, bytes = bytes / 4 * 3) {
            try {
                return load_of(spec_of(test, m_device, bytes));
            } catch (const Error&) {
                if (tries == kTries) {
                    throw;
                }
            }
        }
    }

    void test_memory() {
        constexpr HealthTest kTest = HealthTest::Memory;
        if (earlier(kTest)) {
            return;
        }
        Sweep sweep = heading_of(spec_of(kTest, m_device));
        begin(kTest, sweep);
        Point& point = sweep.points.emplace_back();
        const std::uint64_t free = free_bytes();
        try {
            const auto load = memory_load(kTest, bytes_to_test(m_request, m_device.info, free));
            sweep.parameters = load->heading().parameters;
            sweep.variant = load->heading().variant;
            Effort effort;
            load->run(0, effort);
            point = load->point_of(effort);
        } catch (const Error&) {
            record_failure(point);
        }
        point.details.push_back({"free_bytes", free});
        m_memory_test = sweep;
        m_board.add_sweep(m_seat, tested(kTest, std::move(sweep)));
    }

    /// As much as was tested and still fits, or else what two runs in each phase can cover.
    [[nodiscard]] std::uint64_t memory_load_bytes() const {
        const auto resumed = earlier(HealthTest::Memory);
        const Sweep& tested = resumed ? m_shared.earlier.sweeps[*resumed] : m_memory_test;
        const std::uint64_t most = bytes_to_test(m_request, m_device.info, free_bytes());
        double in_time = 0;
        if (!tested.points.empty() && tested.points[0].ok()) {
            in_time = number_field(tested.parameters, "size").value_or(0) *
                      m_schedule.phase_s(HealthTest::MemoryLoad) / 2 /
                      tested.points[0].time.median_s;
        }
        const auto least = static_cast<double>(streaming_bytes(m_device.info));
        return static_cast<std::uint64_t>(
            std::min(std::max(in_time, least), static_cast<double>(most)));
    }

    std::unique_ptr<Load> arithmetic_load(SweepSpec spec) {
        try {
            return load_of(spec);
        } catch (const Unsupported&) {
            if (!std::exchange(spec.variant, std::nullopt)) {
                throw;
            }
        }
        return load_of(spec);  // the vendor's library is missing
    }

    void prepare_load(HealthTest test) {
        const auto resumed = earlier(test);
        if (resumed && !m_shared.earlier.sweeps[*resumed].points.empty() &&
            m_shared.earlier.sweeps[*resumed].points.back().x == 0) {
            return;  // it could not be set up
        }
        const SweepSpec spec = spec_of(test, m_device);
        Sweep sweep = heading_of(spec);
        begin(test, sweep);
        try {
            m_loads.push_back({test, test == HealthTest::MemoryLoad
                                         ? memory_load(test, memory_load_bytes())
                                         : arithmetic_load(spec)});
        } catch (const Error&) {
            record_failure(sweep.points.emplace_back(Point{.x = 0}));
            m_board.add_sweep(m_seat, tested(test, std::move(sweep)));
        }
    }

    void burn_in() {
        std::vector<BurnLoad> loads;
        double done_s = 0;
        for (const ReadyLoad& ready : m_loads) {
            const HealthTest test = ready.test;
            const Sweep heading = tagged(test, ready.load->heading());
            const auto resumed = earlier(test);
            const std::vector<Point> none;
            const auto& saved = resumed ? m_shared.earlier.sweeps[*resumed].points : none;
            done_s = std::max(done_s, saved.empty() ? 0 : saved.back().x.value_or(0));
            const std::size_t sweep = resumed ? *resumed : m_board.add_sweep(m_seat, heading);
            loads.push_back({test, ready.load.get(), saved.size(),
                             [=, this] {
                                 m_board.begin_step(m_seat, heading, burn_status(),
                                                    m_request.timeout_s);
                             },
                             [=, this](std::size_t index, const Point& point) {
                                 m_burnt_s = point.x.value_or(0);
                                 complain_if_wrong(test, point);
                                 m_board.set_point(m_seat, sweep, index, point);
                             }});
        }
        m_burnt_s = done_s;
        m_monitor->take(false);
        if (!loads.empty()) {
            burn(m_schedule, done_s, loads, *m_monitor);
        }
    }

    [[nodiscard]] std::string burn_status() const {
        return fmt::format("burn-in: {:.0f} of {:g} s", std::min(m_burnt_s, m_schedule.duration_s),
                           m_schedule.duration_s);
    }

    Shared& m_shared;
    const Request& m_request;
    Board& m_board;
    std::size_t m_seat;
    const FoundDevice& m_device;
    BurnSchedule m_schedule;
    std::optional<Monitor> m_monitor;
    Sweep m_memory_test;
    std::vector<ReadyLoad> m_loads;
    double m_burnt_s = 0;
    bool m_has_complained = false;
};

}  // namespace

bool check_node(const Request& request, const Node& node, Observer& observer,
                const Record& earlier) {
    if (earlier.complete) {
        return true;
    }
    const std::size_t devices = node.devices.size();
    std::size_t sweeps = earlier.sweeps.size();
    for (const Sweep& absent : earlier.sweeps.empty() ? node.absent : std::vector<Sweep>()) {
        Sweep heading = absent;
        heading.points.clear();
        observer.begun(sweeps, heading);
        observer.measured(sweeps++, 0, absent.points.front());
    }
    const std::shared_ptr<Shared> shared(
        new Shared{request, node.devices, earlier, Board(devices, sweeps)});
    std::vector<std::thread> threads;
    const auto let_go = [&] {
        bool all_ended = true;
        for (std::size_t seat = 0; seat < threads.size(); ++seat) {
            const bool hung = shared->board.is_hung(seat);
            hung ? threads[seat].detach() : threads[seat].join();
            all_ended = all_ended && !hung;
        }
        return all_ended;
    };
    try {
        for (std::size_t seat = 0; seat < devices; ++seat) {
            threads.emplace_back([shared, seat] { DeviceCheck(*shared, seat).check(); });
        }
        while (shared->board.relay(observer)) {
        }
    } catch (const std::exception&) {
        shared->board.abandon_all();
        let_go();
        throw;
    }
    return let_go();
}

}  // namespace bench4xpu::health

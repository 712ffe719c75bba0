// Measures one sweep into the store: opens the device, picks the shapes, and saves each point.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "results/store.hpp"
#include "tools/run/sweep_order.hpp"
#include "tools/run/watchdog.hpp"

namespace bench4xpu {

/// A sweep's place in its campaign.
struct SweepSetting {
    RecordStore& store;
    Watchdog& watchdog;
    std::size_t index = 0;
    const Sweep* earlier = nullptr;                         ///< what a resumed record holds of it
    std::string progress;                                   ///< begins each line of progress
    std::function<void(const std::string& cause)> abandon;  ///< saves and ends the process
};

class Sweeper {
public:
    Sweeper(const SweepOrder& order, SweepSetting setting);

    void measure();

    [[nodiscard]] const Sweep& sweep() const { return m_sweep; }

private:
    void open();
    void add_note(std::string note);
    void add(Point point);
    [[nodiscard]] const Point* find(const Shape& shape) const;
    void guarded(const Shape& shape, const std::function<void()>& step);
    const Point& point_at(const Shape& shape, const std::string& position);
    std::optional<StageTime> trial(const Shape& shape, std::string_view purpose);
    void measure_peak();
    std::size_t first_default_shape(const std::vector<Shape>& shapes);

    const SweepOrder& m_order;
    SweepSetting m_setting;
    Geometry m_geometry;
    std::unique_ptr<Problem> m_problem;
    std::optional<Station> m_station;
    std::optional<Point> m_refusal;  ///< the status of every point, where no kernel could be loaded
    Sweep m_sweep;
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> m_measured;
};

}  // namespace bench4xpu

// What turns a shape into a point for a Sweeper: one device here, or the devices of many processes.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "results/record.hpp"
#include "tools/run/sweep_order.hpp"

namespace bench4xpu {

class Meter {
public:
    virtual ~Meter() = default;

    /// Loads the kernel, and puts what is then known into the sweep. Throws where nothing can run.
    virtual KernelInfo open(Sweep& sweep) = 0;

    // As Station's. They are called only after `open` has returned.
    virtual std::optional<StageTime> trial(const Geometry& geometry, const Shape& shape) = 0;
    virtual Measurement measure(const Geometry& geometry, const Shape& shape) = 0;

    /// The processes that would share the next point; 0 without MPI.
    [[nodiscard]] virtual std::uint64_t ranks() const { return 0; }

    /// Who is keeping a call from returning. The watchdog's thread asks.
    [[nodiscard]] virtual std::string holdup() const { return "it"; }
};

/// The order's own device. The order must outlive it.
class DeviceMeter final : public Meter {
public:
    explicit DeviceMeter(const SweepOrder& order) : m_order(order) {}

    KernelInfo open(Sweep& sweep) override {
        m_problem = m_order.problem();
        sweep.parameters = m_problem->parameters();
        m_station =
            std::make_unique<Station>(m_order.device, *m_problem, m_order.variant, m_order.method);
        KernelInfo kernel = m_station->open();
        sweep.variant = name_of(m_station->variant());
        return kernel;
    }

    std::optional<StageTime> trial(const Geometry& geometry, const Shape& shape) override {
        return m_station->trial(geometry, shape);
    }

    Measurement measure(const Geometry& geometry, const Shape& shape) override {
        return m_station->measure(geometry, shape);
    }

    Station& station() { return *m_station; }

private:
    const SweepOrder& m_order;
    std::unique_ptr<Problem> m_problem;
    std::unique_ptr<Station> m_station;
};

}  // namespace bench4xpu

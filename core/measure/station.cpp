#include "core/measure/station.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/measure/clock.hpp"
#include "core/measure/trust.hpp"

namespace bench4xpu {
namespace {

/// Shorter runs are timed in batches: a GPU's events alone take some 5 us.
constexpr double kShortestSampleSeconds = 200e-6;
constexpr double kLargestBatch = 1000;

double sum_of(const std::vector<double>& stage_s) {
    return std::accumulate(stage_s.begin(), stage_s.end(), 0.0);
}

/// Notes in the point how long `step` took.
void in_span(Point& point, const char* name, const std::function<void()>& step) {
    const double start_s = wall_s();
    step();
    point.spans.push_back({name, start_s, wall_s() - start_s});
}

}  // namespace

Point blank_point(const Geometry& geometry, const Shape& shape) {
    Point point;
    point.jobs = geometry.jobs(shape);
    point.groups = shape.groups;
    point.threads = shape.threads;
    return point;
}

void record_failure(Point& point) {
    point.status = Status::Failed;
    try {
        throw;
    } catch (const Unsupported& error) {
        point.status = Status::Unsupported;
        point.reason = error.what();
    } catch (const InputError& error) {  // a size that overflows in this shape alone
        point.status = Status::Unsupported;
        point.reason = error.what();
    } catch (const std::bad_alloc&) {
        point.reason = "the host ran out of memory";
    } catch (const std::exception& error) {
        point.reason = error.what();
    }
}

Station::Opened::Opened(std::unique_ptr<Context> opened, Station& station)
    : context(std::move(opened)),
      bench(*context, station.m_device.info, station.m_problem, station.m_variant) {}

Station::Station(const FoundDevice& device, Problem& problem, std::optional<Variant> variant,
                 const Method& method)
    : m_device(device),
      m_problem(problem),
      m_variant(variant.value_or(Variant::Tuned)),
      m_may_fall_back(!variant),
      m_method(method),
      m_sensor(sensor_for(device.info)),
      m_host(problem) {
    if (method.timeout_s) {
        m_method.repetitions.cap_s = std::min(method.repetitions.cap_s, *method.timeout_s / 2);
    }
}

Workbench& Station::bench() {
    if (!m_opened) {
        m_opened.emplace(m_device.open(), *this);
    }
    return m_opened->bench;
}

const KernelInfo& Station::open() {
    try {
        return bench().kernel_info();
    } catch (const Unsupported&) {
        const auto offers = [&](Variant variant) {
            return m_device.backend->offers(m_problem.kernel().base, variant);
        };
        const bool vendor_only = offers(Variant::Vendor) && !offers(Variant::Tuned);
        if (!m_may_fall_back || !(offers(Variant::Plain) || vendor_only)) {
            throw;
        }
        m_variant = offers(Variant::Plain) ? Variant::Plain : Variant::Vendor;
    }
    m_opened.reset();
    return bench().kernel_info();
}

Station::Run Station::run(const Shape& shape, std::uint64_t batch) {
    if (m_method.timeout_s && wall_s() - m_point_start_s > *m_method.timeout_s) {
        throw DeviceError(fmt::format("it ran past --timeout {} s", *m_method.timeout_s));
    }
    if (m_method.timing == Timing::Kernel) {
        bench().tensors().reset();
        std::vector<double> stage_s = bench().run_s(batch);
        return {sum_of(stage_s), std::move(stage_s)};
    }
    const bool from_cold = m_method.timing == Timing::Total;
    if (from_cold) {
        m_opened.reset();
    }
    const double opening_s = wall_s();
    if (from_cold) {
        m_opened.emplace(m_device.backend->open_cold(m_device.index), *this).bench.allocate(shape);
    }
    const double opened_s = wall_s() - opening_s;
    bench().tensors().clear_outputs();

    const double start_s = wall_s();
    bench().tensors().upload(m_host);
    if (from_cold) {
        bench().bind();
    }
    bench().run_s(1, /*flush=*/false);
    bench().tensors().download(m_host);
    return {opened_s + wall_s() - start_s, {}};
}

std::optional<StageTime> Station::trial(const Geometry& geometry, const Shape& shape) {
    constexpr int kMostRuns = 5;
    constexpr double kEnoughSeconds = 0.05;
    try {
        geometry.require_supported(shape);
        bench().prepare(shape);
        const double start_s = wall_s();
        double best_s = sum_of(bench().run_s());
        for (int runs = 1; runs < kMostRuns && wall_s() - start_s < kEnoughSeconds; ++runs) {
            best_s = std::min(best_s, sum_of(bench().run_s()));
        }
        return StageTime{"", bench().recipe().work(), best_s};
    } catch (const std::exception&) {
        m_opened.reset();  // measuring the shape will meet the same error, and record it
        return std::nullopt;
    }
}

/// Returns the runs that one sample needs.
std::uint64_t Station::warm_up(const Shape& shape) {
    const Recipe& recipe = bench().recipe();
    const bool may_batch =
        m_method.timing == Timing::Kernel && recipe.may_batch && !recipe.cold_cache;
    // A first run pays for loading code and starting threads, so a short one is timed again.
    if (run(shape, 1).total_s > 100 * kShortestSampleSeconds || !may_batch) {
        return 1;
    }
    const double run_s = std::max(run(shape, 1).total_s, kShortestSampleSeconds / kLargestBatch);
    return std::isfinite(run_s)
               ? static_cast<std::uint64_t>(std::ceil(kShortestSampleSeconds / run_s))
               : 1;
}

void Station::time_point(const Shape& shape, Point& point) {
    point.batch = m_method.quick ? 1 : warm_up(shape);
    std::vector<std::vector<double>> stage_samples_s(bench().recipe().stages.size());
    const bool on_host = m_device.info.alu == Alu::Cpu;
    const double start_s = wall_s();
    const double waited_s = on_host ? waited_for_core_s() : 0;
    point.samples_s = take_samples(
        [&] {
            const Run sample = run(shape, point.batch);
            for (std::size_t stage = 0; stage < sample.stage_s.size(); ++stage) {
                stage_samples_s[stage].push_back(sample.stage_s[stage]);
            }
            return sample.total_s;
        },
        m_method.repetitions);
    if (on_host) {
        record_waiting(waited_for_core_s() - waited_s, wall_s() - start_s,
                       std::min(shape.groups, m_device.info.compute_units), point);
    }
    point.time = summarize(point.samples_s);
    record_noise(point);
    point.details = bench().details();
    if (const auto* warning = std::get_if<std::string>(find_field(point.details, "warning"))) {
        point.warnings.push_back(*warning);
    }

    const Recipe& recipe = bench().recipe();
    point.details.push_back({"launches", recipe.launches()});
    point.work = recipe.work();
    point.operations = recipe.operations;
    point.bytes_moved = recipe.bytes_moved;
    if (recipe.stages.size() > 1 && m_method.timing == Timing::Kernel) {
        for (std::size_t stage = 0; stage < recipe.stages.size(); ++stage) {
            point.stages.push_back({recipe.stages[stage].name, recipe.stages[stage].work,
                                    median(stage_samples_s[stage])});
        }
    }
}

/// What is checked is the last timed run. A batch leaves the sum of many, so one more is run.
void Station::check_point(const Shape& shape, Measurement& measurement) {
    Point& point = measurement.point;
    if (point.batch > 1) {
        run(shape, 1);
    }
    Verdict verdict = bench().check();
    point.check_method = std::move(verdict.method);
    point.check_coverage = verdict.coverage;
    if (verdict.mismatch) {
        point.status = Status::Wrong;
        point.reason = *verdict.mismatch;
        return;
    }
    point.outputs = std::move(verdict.outputs);
    point.warnings.insert(point.warnings.end(), verdict.warnings.begin(), verdict.warnings.end());
    measurement.attachments = std::move(verdict.attachments);
}

void Station::sense_point(const Geometry& geometry, Point& point) {
    constexpr double kBurstSeconds = 0.01;
    const bool is_peak = point.rate() > m_best_rate && 2 * point.jobs > geometry.filling_jobs();
    m_best_rate = std::max(m_best_rate, is_peak ? point.rate() : 0);
    const bool wanted =
        m_method.energy == Energy::All || (m_method.energy == Energy::Peak && is_peak);
    if (!wanted || m_method.timing != Timing::Kernel || !m_sensor->energy_j()) {
        return record_conditions({.condition = m_sensor->condition()}, point);
    }
    const double burst = std::min(std::ceil(kBurstSeconds / point.time.median_s), kLargestBatch);
    const auto keep_busy = [&] {
        bench().run_s(static_cast<std::uint64_t>(burst), /*flush=*/false);
        return burst;
    };
    record_conditions(measure_energy(*m_sensor, keep_busy), point);
}

Measurement Station::measure(const Geometry& geometry, const Shape& shape) {
    Measurement measurement{blank_point(geometry, shape)};
    Point& point = measurement.point;
    m_point_start_s = wall_s();
    try {
        geometry.require_supported(shape);
        in_span(point, "setup", [&] { bench().allocate(shape); });
        in_span(point, "copy", [&] { bench().tensors().reset(); });
        in_span(point, "setup", [&] { bench().bind(); });
        in_span(point, "kernels", [&] { time_point(shape, point); });
        in_span(point, "check", [&] { check_point(shape, measurement); });
        if (point.ok()) {
            sense_point(geometry, point);
        }
    } catch (const std::exception&) {
        record_failure(point);
    }
    if (point.status == Status::Failed) {
        m_opened.reset();
    }
    if (!point.ok()) {
        point.samples_s.clear();
        point.time = {};
        point.stages.clear();
        point.warnings.clear();
    }
    return measurement;
}

}  // namespace bench4xpu

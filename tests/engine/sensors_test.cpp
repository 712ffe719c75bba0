#include <gmock/gmock.h>

#include <cmath>
#include <thread>
#include <utility>

#include "engine/measure/clock.hpp"
#include "engine/measure/trust.hpp"
#include "tests/support/fake_root.hpp"

namespace bench4xpu {
namespace {

/// Draws 200 W, and like a GPU's counter tells so only every 50 ms.
struct SteppedSensor final : Sensor {
    std::optional<double> energy_j() override { return std::floor(wall_s() * 20) * 10; }
};

double one_millisecond_run() {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return 1;
}

TEST(Energy, ACounterThatRisesInStepsGivesThePowerAndTheEnergyOfARun) {
    SteppedSensor sensor;
    // A run for each millisecond that has passed, however long the sleep took.
    const EnergyReading reading = measure_energy(sensor, [last_s = wall_s()]() mutable {
        one_millisecond_run();
        const double before_s = std::exchange(last_s, wall_s());
        return 1000 * (last_s - before_s);
    });
    EXPECT_NEAR(reading.power_w.value_or(0), 200, 40);
    EXPECT_NEAR(reading.energy_j.value_or(0), 0.2, 0.04);
}

TEST(Energy, ThePowerIsThatAfterTheCapHasActed) {
    struct CappedSensor final : Sensor {
        std::optional<double> energy_j() override {
            const double elapsed_s = wall_s() - start_s;
            return 700 * elapsed_s + 300 * std::min(elapsed_s, 0.7);
        }
        Condition condition() override {
            return {.throttling = std::vector<std::string>{"power cap"}};
        }
        double start_s = wall_s();
    } sensor;
    EXPECT_NEAR(measure_energy(sensor, one_millisecond_run).power_w.value_or(0), 700, 35);
}

TEST(Energy, WithNoCounterEveryFigureIsNull) {
    Sensor silent;
    Point point;
    record_conditions(measure_energy(silent, one_millisecond_run), point);
    for (const char* name : {"energy_j", "work_per_joule", "power_w", "clock_mhz", "throttling"}) {
        EXPECT_THAT(find_field(point.details, name), testing::Pointee(FieldValue())) << name;
    }
    EXPECT_THAT(point.warnings, testing::IsEmpty());
}

TEST(Energy, RaplAddsThePackagesAloneAndSurvivesAWrap) {
    const FakeRoot sys;
    const auto zone = [&](const std::string& folder, const char* name, const char* microjoules) {
        sys.write("class/powercap/" + folder + "/name", name);
        sys.write("class/powercap/" + folder + "/max_energy_range_uj", "10000000");
        sys.write("class/powercap/" + folder + "/energy_uj", microjoules);
    };
    EXPECT_EQ(package_sensor(sys.path)->energy_j(), std::nullopt);
    zone("intel-rapl:0", "package-0", "1000000");
    zone("intel-rapl:1", "package-1", "9000000");
    zone("intel-rapl:0:0", "core", "0");
    zone("intel-rapl-mmio:0", "package-0", "0");
    const auto sensor = package_sensor(sys.path);
    zone("intel-rapl:0", "package-0", "4000000");
    zone("intel-rapl:1", "package-1", "1000000");
    zone("intel-rapl:0:0", "core", "2000000");
    zone("intel-rapl-mmio:0", "package-0", "3000000");
    EXPECT_NEAR(sensor->energy_j().value_or(0), 3 + 2, 1e-9);
}

TEST(Trust, WarnsOfThrottlingSharingWaitingAndNoise) {
    Point point;
    point.work = 100;
    point.time = {.median_s = 1, .low_s = 0.9, .high_s = 1.1};
    const Condition condition{1500, std::vector<std::string>{"power cap"}, true};
    record_conditions({700, 4, condition}, point);
    record_waiting(0.1, 1, 4, point);
    record_waiting(1, 1, 4, point);
    record_noise(point);
    EXPECT_EQ(number_field(point.details, "work_per_joule"), 25);
    using testing::StartsWith;
    EXPECT_THAT(point.warnings,
                testing::ElementsAre("throttled: power cap", StartsWith("busy:"),
                                     StartsWith("busy or oversubscribed"), StartsWith("noisy")));
}

}  // namespace
}  // namespace bench4xpu

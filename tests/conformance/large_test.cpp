// Tensors of over 2^32 bytes, in which a 32-bit offset would wrap. They take 14 GB and some minutes
// on a CPU, so they run only where BENCH4XPU_TEST_LARGE is set.
#include <cstdlib>

#include "tests/conformance/harness.hpp"

namespace bench4xpu::conformance {
namespace {

class PastFourGibibytes : public testing::Test {
protected:
    void SetUp() override {
        if (std::getenv("BENCH4XPU_TEST_LARGE") == nullptr) {
            GTEST_SKIP() << "set BENCH4XPU_TEST_LARGE=1 to run it";
        }
    }

    static void expect_ok(const std::string& workload, const Arguments& arguments,
                          Shape shape = {132, 128}) {
        const auto applies = [&](const DeviceInfo& device, Variant variant) {
            const bool too_slow =  // ten minutes a sweep on two cores
                workload == "metropolis" && variant == Variant::Plain && device.alu == Alu::Cpu;
            return !too_slow && !device.emulated && device.memory_bytes > 14'000'000'000 &&
                   device.max_buffer_bytes > 4'400'000'000;
        };
        const auto outcomes = run_everywhere(
            {.workload = workload, .arguments = arguments, .shapes = {shape}, .applies = applies});
        EXPECT_FALSE(outcomes.empty()) << "no device with the memory for it ran " << workload;
    }
};

TEST_F(PastFourGibibytes, Copy) {
    expect_ok("copy", {{"type", "int8"}, {"size", "4300000003"}});
}

TEST_F(PastFourGibibytes, Transfer) {
    expect_ok("transfer",
              {{"direction", "to-device"}, {"host-memory", "pageable"}, {"size", "4300000003"}},
              {1, 1});
}

TEST_F(PastFourGibibytes, Ceil) {
    expect_ok("ceil", {{"size", "1080000007"}, {"iterations", "2"}});
}

TEST_F(PastFourGibibytes, Splutter) {
    expect_ok("splutter", {{"memory", "1080000007"}, {"iterations", "1e7"}});
}

TEST_F(PastFourGibibytes, DeepNorm) {
    expect_ok("deepnorm", {{"size", "1x1080001x1001"}});
}

TEST_F(PastFourGibibytes, Gemm) {
    expect_ok("gemm", {{"size", "33001x3x33001"}});
}

TEST_F(PastFourGibibytes, Metropolis) {
    expect_ok("metropolis", {{"size", "185402"}, {"iterations", "1"}});
}

}  // namespace
}  // namespace bench4xpu::conformance

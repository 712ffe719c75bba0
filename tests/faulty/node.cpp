// A node for `health`: three devices that run the portable kernels on the host, with a made-up
// clock that gives two SMs of an H100 their usual rates. FAULTS lists what ails device 0:
//   flip   one bit of one product of the burn-in      stuck, alias  in its memory
//   slow   by 15%, from the fifth cycle on            weak          by 15% throughout
//   lose, hang  in the third cycle                    idle          its memory test does nothing
//   garble, cut  its links to the others, which otherwise go through the host
//   crowded  its host link has half its rate in its first three measurements
// With `h100` all three say that they are that card, and with `two` there is one less.
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "core/plugin.hpp"
#include "core/portable/host_kernel.hpp"
#include "core/portable/narrow_floats.h"
#include "core/portable/recheck.h"
#include "tests/faulty/listed.hpp"
#include "tests/support/host_buffer.hpp"
#include "workloads/copy/params.h"
#include "workloads/fma/params.h"
#include "workloads/gemm/params.h"
#include "workloads/memtest/params.h"
#include "workloads/transfer/params.h"

#define B4X_TAG_FP32
namespace bench4xpu::copy_body {
#include "workloads/copy/copy.kernel.h"
}
namespace bench4xpu::fma_body {
#include "workloads/fma/fma.kernel.h"
}
namespace bench4xpu::gemm_body {
#include "workloads/gemm/gemm.kernel.h"
}
namespace bench4xpu::memtest_body {
#include "workloads/memtest/memtest.kernel.h"
}
namespace bench4xpu::recheck_body {
#include "core/portable/recheck.kernel.h"
}

namespace bench4xpu {
namespace {

constexpr std::uint64_t kUnits = 2;
constexpr double kMatrixRate = 0.68 * kUnits * 4096 * 1980e6;
constexpr double kVectorRate = 0.98 * kUnits * 256 * 1980e6;
constexpr double kMemoryRate = 3026e9;
constexpr double kHostLinkRate = 53e9;

/// Of device 0, across its contexts.
struct History {
    std::string last_load;
    int cycles = -1;  ///< the set-up also has one product
    bool flipped = false;
    int link_measurements = 0;
} history;

class NodeContext final : public Context {
public:
    explicit NodeContext(bool ails) : m_ails(ails) {}

    std::uint64_t available_bytes() override { return 1200 * 1024; }
    std::unique_ptr<Buffer> allocate(std::uint64_t bytes) override {
        return std::make_unique<HostBuffer>(bytes);
    }
    void flush_cache() override {}

    Kernel load(const KernelName& name, Variant /*variant*/) override {
        if (name.base == "digest") {
            throw Unsupported("this backend has no " + name.text());
        }
        if (name.base == "transfer" && has("crowded")) {
            ++history.link_measurements;  // each loads the kernel anew
        }
        return {{.max_threads = 128}, [this](const Launch& launch, Buffers buffers) {
                    std::vector<void*> addresses;
                    for (Buffer* buffer : buffers) {
                        addresses.push_back(static_cast<HostBuffer*>(buffer)->bytes.data());
                    }
                    return Task{[=, this] { run(launch, addresses); }};
                }};
    }

    std::optional<PeerCopy> peer_copy(Buffer& from, Context& /*peer*/, Buffer& to) override {
        if (has("cut")) {
            throw DeviceError("faultyPeerCopy: error 9, as ordered");
        }
        const auto garble = [&] {
            to.write(0, static_cast<HostBuffer&>(from).bytes);
            static_cast<HostBuffer&>(to).bytes[77] ^= std::byte{4};
        };
        return has("garble") ? std::optional(PeerCopy{garble, true}) : std::nullopt;
    }

    double time_s(const std::function<void()>& enqueue) override {
        m_counted_s = 0;
        enqueue();
        usleep(1000);
        return m_counted_s / (has("weak") || (has("slow") && history.cycles >= 5) ? 0.85 : 1);
    }

private:
    [[nodiscard]] bool has(const char* fault) const { return m_ails && is_listed(fault); }

    template <auto Body>
    static void run_body(const Launch& launch, const std::vector<void*>& addresses) {
        const auto run_group = group_runner<Body>(Body, launch, addresses);
        for (std::uint64_t group = 0; group < launch.shape.groups; ++group) {
            run_group(group);
        }
    }

    void run(const Launch& launch, const std::vector<void*>& addresses) {
        const std::string& kernel = launch.kernel.base;
        if (m_ails && kernel != "recheck") {
            history.cycles += kernel == "gemm" && history.last_load != "gemm" ? 1 : 0;
            history.last_load = kernel;
        }
        if (has("lose") && history.cycles >= 3) {
            throw DeviceError("faultyLaunch: error 7, as ordered");
        }
        if (has("hang") && history.cycles >= 3) {
            sleep(600);
        }
        if (kernel == "gemm") {
            run_body<gemm_body::run_job>(launch, addresses);
            const auto size = launch.params.as<GemmParams>();
            m_counted_s += 2 * static_cast<double>(size.m * size.k * size.n) / kMatrixRate;
            if (has("flip") && history.cycles == 4 && !std::exchange(history.flipped, true)) {
                static_cast<u32*>(addresses[2])[100] ^= 1U;
            }
        } else if (kernel == "fma") {
            run_body<fma_body::run_job>(launch, addresses);
            const u64 rounds = launch.shape.jobs() * launch.params.as<FmaParams>().rounds;
            m_counted_s += 2 * static_cast<double>(rounds * kFmaChains * kFmaSteps) / kVectorRate;
        } else if (kernel == "copy") {
            run_body<copy_body::run_job>(launch, addresses);
            m_counted_s +=
                2 * static_cast<double>(launch.params.as<CopyParams>().bytes) / kMemoryRate;
        } else if (kernel == "transfer") {
            const u64 bytes = launch.params.as<TransferParams>().bytes;
            std::memcpy(addresses[1], addresses[0], bytes);
            const bool crowded = has("crowded") && history.link_measurements <= 3;
            m_counted_s += static_cast<double>(bytes) / kHostLinkRate * (crowded ? 2 : 1);
        } else if (kernel == "memtest") {
            test_memory(launch, addresses);
        } else {
            run_body<recheck_body::run_job>(launch, addresses);
            m_counted_s += 1e-12;
        }
    }

    void test_memory(const Launch& launch, const std::vector<void*>& addresses) {
        const auto params = launch.params.as<MemtestParams>();
        m_counted_s +=
            8 * static_cast<double>(params.words * (params.reads + params.writes)) / kMemoryRate;
        if (!has("idle")) {
            run_body<memtest_body::run_job>(launch, addresses);
        }
        auto* cells = static_cast<u64*>(addresses[0]);
        if (has("stuck") && params.first_address == 0) {
            cells[0x1230 / 8] |= u64{1} << 37U;
        }
        if (has("alias") && params.first_address == 0) {
            std::copy_n(cells + 0x8000 / 8, 4, cells);  // an address line is dead
        }
    }

    bool m_ails;
    double m_counted_s = 0;
};

class NodeBackend final : public Backend {
public:
    std::vector<DeviceInfo> devices() override {
        std::vector<DeviceInfo> all(is_listed("two") ? 2 : 3, {.alu = Alu::Accelerator,
                                                               .name = "Faulty <test> \"device\"",
                                                               .emulated = true,
                                                               .compute_units = kUnits,
                                                               .lanes_per_unit = 128,
                                                               .max_groups = 1U << 20U,
                                                               .max_threads = 128,
                                                               .memory_bytes = 4U << 20U,
                                                               .max_buffer_bytes = 1U << 20U});
        for (std::size_t index = 0; index < all.size() && is_listed("h100"); ++index) {
            DeviceInfo& info = all[index];
            info.name = "NVIDIA H100 80GB HBM3";
            info.details = {{"architecture", std::string("sm_90")},
                            {"pci_bus", "0000:0" + std::to_string(index) + ":00.0"}};
            info.clock_mhz = 1980;
            info.memory_clock_mhz = 2619;
            info.memory_bus_bits = 5120;
        }
        return all;
    }

    bool offers(const std::string& /*kernel*/, Variant /*variant*/) override { return true; }

    std::unique_ptr<Context> open(std::size_t device_index) override {
        return std::make_unique<NodeContext>(device_index == 0);
    }
};

}  // namespace
}  // namespace bench4xpu

const bench4xpu::Plugin* bench4xpu_plugin() {
    static const bench4xpu::Plugin plugin{
        .native_to = bench4xpu::Alu::Accelerator,
        .create = bench4xpu::make_backend<bench4xpu::NodeBackend>};
    return &plugin;
}

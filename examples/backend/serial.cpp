// The smallest useful backend: one core that runs the portable `copy` kernel, a job at a time.
// bench4xpu supplies the inputs, the sweep, the check and the record.
#include <algorithm>
#include <chrono>
#include <vector>

#include "core/plugin.hpp"
#include "core/portable/job.hpp"
#include "workloads/copy/params.h"

namespace bench4xpu {
namespace {

// Every portable kernel is called run_job, so each gets a namespace.
namespace copy_kernel {
#include "workloads/copy/copy.kernel.h"
}

constexpr std::uint64_t kMemoryBytes = std::uint64_t{1} << 30U;

class SerialBuffer final : public Buffer {
public:
    explicit SerialBuffer(std::uint64_t bytes) : m_bytes(bytes) {}

    void write(std::uint64_t offset_bytes, std::span<const std::byte> from) override {
        std::ranges::copy(from, m_bytes.data() + offset_bytes);
    }

    void read(std::uint64_t offset_bytes, std::span<std::byte> into) override {
        std::copy_n(m_bytes.data() + offset_bytes, into.size(), into.data());
    }

    void fill(std::byte value) override { std::ranges::fill(m_bytes, value); }

    u32* words() { return reinterpret_cast<u32*>(m_bytes.data()); }

private:
    std::vector<std::byte> m_bytes;
};

/// What is done here stays outside the clock. Only the function that it returns is timed.
Task bind_copy(const Launch& launch, Buffers buffers) {
    const auto params = launch.params.as<CopyParams>();
    const u32* source = static_cast<SerialBuffer*>(buffers[0])->words();
    u32* target = static_cast<SerialBuffer*>(buffers[1])->words();
    return {.enqueue = [=, shape = launch.shape] {
        for (Job job = first_job_of(shape); job.slot < shape.jobs(); ++job.slot) {
            copy_kernel::run_job(job, params, source, target);
        }
    }};
}

class SerialContext final : public Context {
public:
    std::uint64_t available_bytes() override { return kMemoryBytes; }

    std::unique_ptr<Buffer> allocate(std::uint64_t bytes) override {
        return std::make_unique<SerialBuffer>(bytes);
    }

    Kernel load(const KernelName& name, Variant variant) override {
        if (name.base != "copy" || variant != Variant::Plain) {
            throw Unsupported("the serial backend has only the plain kernel of copy");
        }
        return {.info = {.max_threads = 1}, .bind = bind_copy};
    }

    double time_s(const std::function<void()>& enqueue) override {
        const auto start = std::chrono::steady_clock::now();
        enqueue();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

    void flush_cache() override { throw Unsupported("the serial backend cannot flush its cache"); }
};

class SerialBackend final : public Backend {
public:
    std::vector<DeviceInfo> devices() override {
        return {{.alu = Alu::Cpu,
                 .name = "One core",
                 .driver = "no driver",
                 .max_groups = 1024,
                 .memory_bytes = kMemoryBytes,
                 .max_buffer_bytes = kMemoryBytes / 2}};
    }

    bool offers(const std::string& kernel, Variant variant) override {
        return kernel == "copy" && variant == Variant::Plain;
    }

    std::unique_ptr<Context> open(std::size_t /*device_index*/) override {
        return std::make_unique<SerialContext>();
    }
};

}  // namespace
}  // namespace bench4xpu

// It is native to no kind of device, so it is never chosen over the OpenMP backend unasked.
const bench4xpu::Plugin* bench4xpu_plugin() {
    static const bench4xpu::Plugin plugin{.create =
                                              bench4xpu::make_backend<bench4xpu::SerialBackend>};
    return &plugin;
}

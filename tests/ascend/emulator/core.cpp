#include "tests/ascend/emulator/core.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "core/arithmetic.hpp"
#include "tests/ascend/emulator/runtime.hpp"

namespace ascend_emulator {
namespace {

constexpr std::size_t kMostSlabs = 64;
constexpr int kEventIds = 8;
constexpr std::array<const char*, 4> kPipeNames{"S", "V", "MTE2", "MTE3"};

struct Core {
    Registers registers;
    std::deque<Slab> slabs;
    std::deque<std::vector<std::byte>> storage;
    std::size_t used_bytes = 0;
    std::array<Clock, 4> clocks{};
    std::map<std::pair<Pipe, Pipe>, int> event_ids;
    std::map<std::tuple<Pipe, Pipe, int>, Clock> flags;
};

thread_local Core* t_core = nullptr;

Core& this_core() {
    require(t_core != nullptr, "device code was called on the host");
    return *t_core;
}

std::size_t number(Pipe pipe) {
    return static_cast<std::size_t>(pipe);
}

}  // namespace

void violate(std::string_view rule) {
    throw Failure(ACL_ERROR_RT_PARAM_INVALID, std::string(rule));
}

void run_block(std::int64_t index, std::int64_t blocks, const std::function<void()>& block) {
    Core core{.registers = {.block_index = index, .blocks = blocks}};
    struct Running {
        explicit Running(Core& which) { t_core = &which; }
        ~Running() { t_core = nullptr; }
    } const running(core);

    block();
    require(core.flags.empty(), "a flag was set and never waited for");
    require(!core.registers.adds_atomically, "atomic add was left on for the next kernel");
    for (const Slab& slab : core.slabs) {
        require(slab.lease == Lease::Own || slab.lease == Lease::Free, "a tensor was never freed");
    }
}

Registers& registers() {
    return this_core().registers;
}

Slab& reserve(std::size_t bytes) {
    Core& core = this_core();
    require(bytes > 0, "InitBuffer of no bytes");
    bytes = bench4xpu::round_up(bytes, kBlockBytes);
    core.used_bytes += bytes;
    require(core.used_bytes <= kUnifiedBufferBytes, "the Unified Buffer's 184 KiB are exceeded");
    require(core.slabs.size() < kMostSlabs, "more than 64 buffers");
    // NaN in every floating-point type, so that a read of what was never written shows.
    std::byte* data = core.storage.emplace_back(bytes, std::byte{0xFF}).data();
    return core.slabs.emplace_back(Slab{.data = data, .bytes = bytes});
}

void take_event_ids(Pipe from, Pipe to, int count) {
    int& taken = this_core().event_ids[{from, to}];
    taken += count;
    require(taken <= kEventIds, "more than 8 queue buffers in one direction");
}

void issue(Pipe pipe) {
    auto& clocks = this_core().clocks;
    Clock& clock = clocks[number(pipe)];
    // The scalar unit issues every instruction, so whatever it has waited for comes first. Its own
    // loads and stores do not.
    for (std::size_t other = 1; other < clock.size(); ++other) {
        clock[other] = std::max(clock[other], clocks[number(Pipe::Scalar)][other]);
    }
    ++clock[number(pipe)];
}

std::byte* touch(Pipe pipe, Access access, Place place, std::size_t bytes) {
    require(place.slab != nullptr, "a tensor without a buffer was used");
    Slab& slab = *place.slab;
    require(slab.lease == Lease::Own || slab.lease == Lease::Held,
            "a tensor was used while queued or after FreeTensor");
    require(place.offset <= slab.bytes && bytes <= slab.bytes - place.offset,
            "an access runs past the end of its buffer");
    require(pipe == Pipe::Scalar || place.offset % kBlockBytes == 0,
            "an operand is not aligned to 32 bytes");

    const Clock& clock = this_core().clocks[number(pipe)];
    for (std::size_t other = 0; other < clock.size(); ++other) {
        if (clock[other] < slab.last_write[other] ||
            (access == Access::Write && clock[other] < slab.last_read[other])) {
            violate(std::string("pipe ") + kPipeNames[number(pipe)] +
                    " uses a buffer without waiting for pipe " + kPipeNames[other]);
        }
    }
    (access == Access::Write ? slab.last_write : slab.last_read)[number(pipe)] =
        clock[number(pipe)];
    return slab.data + place.offset;
}

Clock signal(Pipe pipe) {
    issue(pipe);
    return this_core().clocks[number(pipe)];
}

void wait(Pipe pipe, const Clock& signalled) {
    Clock& clock = this_core().clocks[number(pipe)];
    for (std::size_t other = 0; other < clock.size(); ++other) {
        clock[other] = std::max(clock[other], signalled[other]);
    }
}

void set_flag(Pipe from, Pipe to, int id) {
    require(this_core().flags.emplace(std::tuple(from, to, id), signal(from)).second,
            "a flag was set twice");
}

void wait_flag(Pipe from, Pipe to, int id) {
    const auto flag = this_core().flags.extract({from, to, id});
    require(!flag.empty(), "waiting for a flag that was never set would hang");
    wait(to, flag.mapped());
}

}  // namespace ascend_emulator

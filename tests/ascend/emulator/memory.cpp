// Device memory. Its addresses are not the host's, so only a copy or a kernel can follow one.
#include <cstring>
#include <map>
#include <vector>

#include "core/arithmetic.hpp"
#include "tests/ascend/emulator/core.hpp"
#include "tests/ascend/emulator/runtime.hpp"

namespace ascend_emulator {
namespace {

/// Above any address that Linux gives a process. Addresses are never used twice.
constexpr std::uintptr_t kFirstAddress = std::uintptr_t{1} << 60U;

std::map<std::uintptr_t, std::vector<std::byte>> g_allocations;
std::uintptr_t g_next_address = kFirstAddress;
std::size_t g_allocated_bytes = 0;
std::map<const std::byte*, std::vector<std::byte>> g_pinned;

void copy_bytes(void* into, std::size_t capacity, const void* from, std::size_t bytes,
                aclrtMemcpyKind kind) {
    require(bytes <= capacity, "a copy is longer than its destination");
    if (kind == ACL_MEMCPY_HOST_TO_DEVICE) {
        std::memcpy(global_memory(into, bytes), from, bytes);
    } else {
        std::memcpy(into, global_memory(from, bytes), bytes);
    }
}

}  // namespace

std::byte* global_memory(const void* address, std::size_t bytes) {
    const auto start = reinterpret_cast<std::uintptr_t>(address);
    const auto after = g_allocations.upper_bound(start);
    require(after != g_allocations.begin(), "an access lies outside device memory");
    auto& [base, allocation] = *std::prev(after);
    require(start - base + bytes <= allocation.size(), "an access lies outside device memory");
    return allocation.data() + (start - base);
}

}  // namespace ascend_emulator

using namespace ascend_emulator;

aclError aclrtGetMemInfo(aclrtMemAttr /*attribute*/, std::size_t* free, std::size_t* total) {
    return call(__func__, Needs::Context, [=] {
        *free = kDeviceBytes - g_allocated_bytes;
        *total = kDeviceBytes;
    });
}

aclError aclrtMalloc(void** address, std::size_t bytes, aclrtMemMallocPolicy /*policy*/) {
    return call(__func__, Needs::Context, [=] {
        require(bytes > 0, "an allocation of no bytes");
        if (bytes > kDeviceBytes - g_allocated_bytes) {
            throw Failure(ACL_ERROR_RT_MEMORY_ALLOCATION, "device memory is full");
        }
        g_allocations[g_next_address].assign(bytes, std::byte{0xA5});
        *address = reinterpret_cast<void*>(g_next_address);
        g_next_address += bench4xpu::round_up(bytes, 64) + kDeviceBytes;
        g_allocated_bytes += bytes;
        ++live_handles();
    });
}

aclError aclrtFree(void* address) {
    return call(__func__, Needs::Context, [=] {
        const auto allocation = g_allocations.extract(reinterpret_cast<std::uintptr_t>(address));
        require(!allocation.empty(), "the address is not an allocation's");
        g_allocated_bytes -= allocation.mapped().size();
        --live_handles();
    });
}

aclError aclrtMallocHost(void** address, std::size_t bytes) {
    return call(__func__, Needs::Context, [=] {
        require(bytes > 0, "an allocation of no bytes");
        std::vector<std::byte> memory(bytes);
        std::byte* first = memory.data();
        g_pinned[first] = std::move(memory);
        *address = first;
        ++live_handles();
    });
}

aclError aclrtFreeHost(void* address) {
    return call(__func__, Needs::Context, [=] {
        require(g_pinned.erase(static_cast<std::byte*>(address)) == 1,
                "the address is not an allocation's");
        --live_handles();
    });
}

aclError aclrtMemcpy(void* into, std::size_t capacity, const void* from, std::size_t bytes,
                     aclrtMemcpyKind kind) {
    return call(__func__, Needs::Context, [=] { copy_bytes(into, capacity, from, bytes, kind); });
}

aclError aclrtMemcpyAsync(void* into, std::size_t capacity, const void* from, std::size_t bytes,
                          aclrtMemcpyKind kind, aclrtStream stream) {
    return call(__func__, Needs::Context,
                [=] { submit(stream, [=] { copy_bytes(into, capacity, from, bytes, kind); }); });
}

aclError aclrtMemsetAsync(void* address, std::size_t capacity, std::int32_t value,
                          std::size_t bytes, aclrtStream stream) {
    return call(__func__, Needs::Context, [=] {
        require(bytes <= capacity, "a fill is longer than its destination");
        submit(stream, [=] { std::memset(global_memory(address, bytes), value, bytes); });
    });
}

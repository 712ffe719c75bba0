// The OpenMP backend's buffers: aligned, on huge pages, and first touched by the team.
#include <sys/mman.h>

#include <cstring>

#include "backends/openmp/runtime.hpp"
#include "core/arithmetic.hpp"

namespace bench4xpu::openmp {
namespace {

constexpr std::uint64_t kHugePageBytes = std::uint64_t{2} << 20U;

}  // namespace

Memory::Memory(const Device& device, std::uint64_t bytes)
    : m_bytes(bytes), m_team(device.team_for(bytes / kHugePageBytes)) {
    const bool huge = bytes >= kHugePageBytes;
    void* data = nullptr;
    if (posix_memalign(&data, huge ? kHugePageBytes : kBufferAlignment, bytes) != 0) {
        throw DeviceError("posix_memalign: could not allocate " + std::to_string(bytes) + " bytes");
    }
    m_data = static_cast<std::byte*>(data);
    m_owned.reset(m_data);
    if (huge) {
        madvise(data, bytes, MADV_HUGEPAGE);  // only a hint, so its failure costs nothing
    }
    fill(std::byte{0});
}

void Memory::write(std::uint64_t offset_bytes, std::span<const std::byte> from) {
    std::copy(from.begin(), from.end(), data() + offset_bytes);
}

void Memory::read(std::uint64_t offset_bytes, std::span<std::byte> into) {
    std::copy_n(data() + offset_bytes, into.size(), into.begin());
}

/// Shared out as groups are, so that the first touch puts each page near the core that uses it.
void Memory::fill(std::byte value) {
#pragma omp parallel for num_threads(m_team) schedule(static)
    for (std::uint64_t page = 0; page < ceil_div(m_bytes, kHugePageBytes); ++page) {
        const std::uint64_t offset = page * kHugePageBytes;
        std::memset(data() + offset, static_cast<int>(value),
                    std::min(kHugePageBytes, m_bytes - offset));
    }
}

}  // namespace bench4xpu::openmp

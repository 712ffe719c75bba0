// A Buffer in plain memory, for testing a workload's check with no backend.
#pragma once

#include <algorithm>
#include <vector>

#include "core/backend.hpp"

namespace bench4xpu {

class HostBuffer final : public Buffer {
public:
    explicit HostBuffer(std::uint64_t size) : bytes(size) {}

    void write(std::uint64_t offset_bytes, std::span<const std::byte> from) override {
        std::copy(from.begin(), from.end(), bytes.data() + offset_bytes);
    }
    void read(std::uint64_t offset_bytes, std::span<std::byte> into) override {
        std::copy_n(bytes.data() + offset_bytes, into.size(), into.begin());
    }
    void fill(std::byte value) override { std::fill(bytes.begin(), bytes.end(), value); }

    std::vector<std::byte> bytes;
};

}  // namespace bench4xpu

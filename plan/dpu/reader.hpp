// Reads the output of dexplorer, ddump, the Vitis AI compiler and xdputil, alone or run together.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "plan/dpu/description.hpp"

namespace bench4xpu::dpu {

inline constexpr std::uint64_t kMaxDpuFileBytes = std::uint64_t{8} << 20U;
inline constexpr std::size_t kMaxDpuItems = 1000;  ///< kernels, boards, or cores of one board

/// Adds what the text says to `description`. Throws an InputError where it says nothing that is
/// recognised, or gives a known key a value that makes no sense.
void read_text(std::string_view text, const std::string& source, Description& description);

void read_path(const std::filesystem::path& path, Description& description);

}  // namespace bench4xpu::dpu

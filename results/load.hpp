// Opens a saved record.
#pragma once

#include <filesystem>

#include "results/record.hpp"

namespace bench4xpu {

/// Reads a record's .json or .npz, told apart by content, and adds what the journal beside it
/// holds. The InputError says whether a file is missing, truncated, foreign, newer or too large.
Record load_record(const std::filesystem::path& path);

}  // namespace bench4xpu

#pragma once

namespace bench4xpu {

/// Such as `1.0.0`.
const char* program_version();

}  // namespace bench4xpu

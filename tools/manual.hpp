// The manual page and bash's completion, both made from the commands' own descriptions.
#pragma once

#include <string>
#include <vector>

#include "tools/command.hpp"

namespace bench4xpu {

/// bench4xpu(1), in roff.
std::string manual_page(const std::vector<Command>& commands);

std::string bash_completion(const std::vector<Command>& commands);

}  // namespace bench4xpu

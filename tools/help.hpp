// What `--help` prints.
#pragma once

#include <string>

#include "tools/command.hpp"

namespace bench4xpu {

/// `-v, --type, --valuetype TYPE`.
std::string flag_synopsis(const Flag& flag);

std::string command_help(const Command& command);

/// The commands, and then the default one in full.
std::string program_help(const std::vector<Command>& commands);

}  // namespace bench4xpu

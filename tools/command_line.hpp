// Reads a command's words by getopt's rules: `-i 5`, `-i5`, `--iterations=5`, unique prefixes.
#pragma once

#include "tools/command.hpp"

namespace bench4xpu {

/// Throws an InputError that names the word at fault and the valid choices.
CommandLine parse_command_line(const Command& command, const std::vector<std::string>& words);

}  // namespace bench4xpu

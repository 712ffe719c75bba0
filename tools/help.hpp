// What `--help` prints.
#pragma once

#include <string>

#include "tools/command.hpp"

namespace bench4xpu {

inline constexpr std::string_view kProgramSummary =
    "Measures how a CPU, GPU or NPU scales, checks every result, and fits the scaling laws.";

/// With their dashes, the letter first.
std::vector<std::string> flag_spellings(const Flag& flag);

/// `-v, --type, --valuetype TYPE`.
std::string flag_synopsis(const Flag& flag);

std::string command_help(const Command& command);

/// The commands, and then the default one in full.
std::string program_help(const std::vector<Command>& commands);

}  // namespace bench4xpu

#include "backends/opencl/source.hpp"

#include <sstream>

#include "core/errors.hpp"

namespace bench4xpu::opencl {

std::string expanded_source(std::string_view path) {
    constexpr std::string_view kInclude = "#include \"";
    const auto file = embedded_files().find(path);
    if (file == embedded_files().end()) {
        throw DeviceError(std::string(path) + " is not among the embedded OpenCL sources");
    }
    std::string text;
    std::string closing;
    std::istringstream lines{std::string(file->second)};
    for (std::string line; std::getline(lines, line);) {
        if (line == "#pragma once") {
            const auto guard = std::to_string(std::distance(embedded_files().begin(), file));
            text.append("#ifndef B4X_FILE_").append(guard);
            text.append("\n#define B4X_FILE_").append(guard);
            closing = "#endif\n";
        } else if (line.starts_with(kInclude)) {
            const std::size_t end = line.find('"', kInclude.size());
            text += expanded_source(line.substr(kInclude.size(), end - kInclude.size()));
        } else {
            text += line;
        }
        text += '\n';
    }
    return text + closing;
}

}  // namespace bench4xpu::opencl

// The OpenCL C sources that the build embeds in the plug-in.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace bench4xpu::opencl {

/// Texts by their path from the top of the source tree.
using SourceFiles = std::map<std::string_view, std::string_view>;

const SourceFiles& embedded_files();

/// A file with each `#include "path"` replaced by that file, since drivers include only from disk.
std::string expanded_source(std::string_view path);

}  // namespace bench4xpu::opencl

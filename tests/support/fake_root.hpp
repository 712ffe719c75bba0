// A temporary folder that stands in for the system's /proc and /sys.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

namespace bench4xpu {

class FakeRoot {
public:
    FakeRoot() = default;
    FakeRoot(const FakeRoot&) = delete;
    FakeRoot& operator=(const FakeRoot&) = delete;
    ~FakeRoot() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    void write(const std::string& name, const std::string& text) const {
        std::filesystem::create_directories((path / name).parent_path());
        std::ofstream(path / name) << text << '\n';
    }

    const std::filesystem::path path =
        std::filesystem::temp_directory_path() / ("bench4xpu-root-" + std::to_string(getpid()));
};

}  // namespace bench4xpu

// Runs a function of this module in a new process, with memory that both processes see.
#pragma once

#include <sched.h>

#include <span>
#include <string>

#include "backends/openmp/runtime.hpp"

namespace bench4xpu::openmp {

/// A file in memory, mapped. The child finds it on its standard input.
class SharedBytes {
public:
    explicit SharedBytes(std::uint64_t size);
    static SharedBytes of_parent();

    SharedBytes(const SharedBytes&) = delete;
    SharedBytes& operator=(const SharedBytes&) = delete;
    ~SharedBytes();

    [[nodiscard]] std::span<std::byte> bytes() const { return m_bytes; }
    [[nodiscard]] int descriptor() const { return m_descriptor; }

private:
    SharedBytes(int descriptor, std::uint64_t size);

    int m_descriptor;
    std::span<std::byte> m_bytes;
};

class Child {
public:
    /// `function` names an exported `extern "C" void()`. Throws Unsupported if the worker is
    /// missing.
    Child(Device& device, std::string function);

    /// Starts the process and waits for it. Throws a DeviceError if it does not end well.
    void run(const SharedBytes& shared) const;

private:
    std::string m_function;
    std::string m_module;
    std::string m_program;
    cpu_set_t m_team_cores{};
};

}  // namespace bench4xpu::openmp

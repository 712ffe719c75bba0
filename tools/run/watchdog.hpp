// A thread that acts when the measuring thread cannot: on a signal, or when a launch never returns.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

namespace bench4xpu {

/// There is at most one. Its handlers run on its own thread, and are expected to end the process.
class Watchdog {
public:
    /// Takes over SIGINT, SIGTERM and SIGHUP, but for any that the caller of the program ignores.
    explicit Watchdog(std::function<void(int signal)> on_signal);
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;
    ~Watchdog();

    /// Runs `step`, and calls `on_overrun` if it is still running after `limit_s`.
    void guard(std::optional<double> limit_s, const std::function<void()>& step,
               std::function<void()> on_overrun);

private:
    void watch();

    std::function<void(int)> m_on_signal;
    std::mutex m_mutex;
    std::condition_variable m_wake;
    bool m_stopping = false;
    std::optional<double> m_deadline_s;
    std::function<void()> m_on_overrun;
    std::thread m_thread;
};

}  // namespace bench4xpu

#include "backends/openmp/child.hpp"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

namespace bench4xpu::openmp {
namespace {

[[noreturn]] void fail_call(const std::string& call, int error) {
    throw DeviceError(call + ": " + std::strerror(error));
}

int memory_file() {
    const int descriptor = memfd_create("bench4xpu", MFD_CLOEXEC);
    if (descriptor < 0) {
        fail_call("memfd_create", errno);
    }
    return descriptor;
}

}  // namespace

SharedBytes::SharedBytes(std::uint64_t size) : SharedBytes(memory_file(), size) {}

SharedBytes::SharedBytes(int descriptor, std::uint64_t size) : m_descriptor(descriptor) {
    void* data = ftruncate(descriptor, static_cast<off_t>(size)) == 0
                     ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                     : MAP_FAILED;
    if (data == MAP_FAILED) {
        const int error = errno;
        close(descriptor);
        fail_call("sharing " + std::to_string(size) + " bytes between processes", error);
    }
    m_bytes = {static_cast<std::byte*>(data), size};
}

SharedBytes SharedBytes::of_parent() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // a parent that is killed leaves nothing running
    return {STDIN_FILENO, static_cast<std::uint64_t>(lseek(STDIN_FILENO, 0, SEEK_END))};
}

SharedBytes::~SharedBytes() {
    munmap(m_bytes.data(), m_bytes.size());
    close(m_descriptor);
}

Child::Child(Device& device, std::string function) : m_function(std::move(function)) {
    Dl_info self{};
    dladdr(reinterpret_cast<void*>(memory_file), &self);
    m_module = self.dli_fname;
    m_program = m_module.substr(0, m_module.rfind('/') + 1) + "worker";
    if (access(m_program.c_str(), X_OK) != 0) {
        throw Unsupported("cannot start " + m_program + ": " + std::strerror(errno));
    }
    device.parallel(device.info.compute_units, [&](std::uint64_t, std::uint64_t) {
        cpu_set_t own{};
        sched_getaffinity(0, sizeof own, &own);
#pragma omp critical
        CPU_OR(&m_team_cores, &m_team_cores, &own);
    });
}

void Child::run(const SharedBytes& shared) const {
    std::array<const char*, 4> arguments{m_program.c_str(), m_module.c_str(), m_function.c_str()};
    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, shared.descriptor(), STDIN_FILENO);

    // The child inherits this thread's cores, of which OpenMP's binding may have left it only one.
    cpu_set_t own{};
    sched_getaffinity(0, sizeof own, &own);
    sched_setaffinity(0, sizeof m_team_cores, &m_team_cores);
    pid_t process = 0;
    const int error = posix_spawn(&process, m_program.c_str(), &actions, nullptr,
                                  const_cast<char**>(arguments.data()), environ);
    sched_setaffinity(0, sizeof own, &own);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        fail_call("posix_spawn " + m_program, error);
    }

    int status = 0;
    while (waitpid(process, &status, 0) < 0) {
        if (errno != EINTR) {
            fail_call("waitpid", errno);
        }
    }
    if (WIFSIGNALED(status)) {
        throw DeviceError("the child process was ended by signal " +
                          std::to_string(WTERMSIG(status)));
    }
    if (WEXITSTATUS(status) != 0) {
        throw DeviceError("the child process exited with code " +
                          std::to_string(WEXITSTATUS(status)));
    }
}

}  // namespace bench4xpu::openmp

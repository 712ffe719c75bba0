// The program that a task starts to run its work in a process of its own. A plain fork will not do:
// the child of a process that has used OpenMP hangs in its first parallel region.
#include <cstdio>

#include "core/shared_library.hpp"

int main(int count, char** arguments) {
    if (count != 3) {
        std::fputs("bench4xpu starts this program itself, as: worker MODULE FUNCTION\n", stderr);
        return 2;
    }
    try {
        bench4xpu::SharedLibrary({arguments[1]}).function<void()>(arguments[2])();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "bench4xpu's worker: %s\n", error.what());
        return 1;
    }
    return 0;
}

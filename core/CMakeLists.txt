find_package(benchmark 1.7 REQUIRED)
bench4xpu_library(core PRIVATE benchmark::benchmark Threads::Threads)

# A toolchain for arm64 on Debian: g++-aarch64-linux-gnu, and the libraries' :arm64 packages.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi) # notes on how GCC 9 passed arguments
set(ENV{PKG_CONFIG_LIBDIR} /usr/lib/aarch64-linux-gnu/pkgconfig:/usr/share/pkgconfig)

# These two would find the build machine's own compiler wrappers.
set(BENCH4XPU_WITH_CUDA OFF CACHE BOOL "")
set(BENCH4XPU_WITH_MPI OFF CACHE BOOL "")

find_program(BENCH4XPU_QEMU qemu-aarch64)
if(BENCH4XPU_QEMU)
  set(CMAKE_CROSSCOMPILING_EMULATOR ${BENCH4XPU_QEMU})
endif()

cmake_minimum_required(VERSION 3.25)
project(bench4xpu VERSION 1.0.0 LANGUAGES CXX
  DESCRIPTION "Checked scaling benchmarks for CPUs, GPUs and NPUs")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Targets)
include(PlainKernels)

find_package(Threads REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)

add_subdirectory(core)
add_subdirectory(workloads)
add_subdirectory(backends)
add_subdirectory(fit)
add_subdirectory(results)
add_subdirectory(plan)
add_subdirectory(tools)
include(Install)

include(CTest)
option(BENCH4XPU_FUZZ "Build the fuzz targets in place of the tests; needs Clang" OFF)
if(BENCH4XPU_FUZZ)
  add_subdirectory(tests/fuzz)
elseif(BUILD_TESTING)
  add_subdirectory(tests)
endif()

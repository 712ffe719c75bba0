# A backend built outside the tree, against an installed bench4xpu.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
project(serial_backend LANGUAGES CXX)

find_package(bench4xpu 1.0 REQUIRED)

# The file's name, serial.so, gives the backend its name.
add_library(serial MODULE serial.cpp)
set_target_properties(serial PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
target_link_libraries(serial PRIVATE bench4xpu::contract)

install(TARGETS serial DESTINATION lib/bench4xpu)

# One libFuzzer program for each NAME_fuzz.cpp. run.sh, beside this file, builds and runs them.
if(NOT BENCH4XPU_FUZZ)
  return()
endif()

add_library(fuzz_driver OBJECT driver.cpp)
target_link_libraries(fuzz_driver PUBLIC bench4xpu_plan)

file(GLOB files CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  add_executable(${name} ${file})
  target_link_libraries(${name} PRIVATE fuzz_driver)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()

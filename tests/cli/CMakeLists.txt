# The program as users run it. The product needs no Python; these tests use it as an outside reader.
find_program(BENCH4XPU_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  string(REPLACE test_ cli_ name ${name})
  add_test(NAME ${name} COMMAND ${BENCH4XPU_PYTHON} -B -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT BENCH4XPU_BUILD=${PROJECT_BINARY_DIR})
endforeach()

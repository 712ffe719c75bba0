# Runs rules.query over the kernels and over rejected.asc. It must find the lines that are marked
# `// rejected: RULE` there, and nothing else anywhere.
cmake_minimum_required(VERSION 3.25)

if(NOT CLANG_QUERY)
  message("Skipped: the source check needs clang-query, from clang-tools")
  return()
endif()

set(samples ${CMAKE_CURRENT_LIST_DIR}/rejected.asc)
file(GLOB kernels ${ROOT}/backends/ascend/kernels/*.asc)
list(TRANSFORM kernels PREPEND "-include")
execute_process(
  COMMAND ${CLANG_QUERY} -f ${CMAKE_CURRENT_LIST_DIR}/rules.query ${samples} --extra-arg-before=-xc++
    -- -std=c++17 -w -DB4X_ASCEND_C -I${ROOT} -I${ROOT}/tests/ascend/emulator/include ${kernels}
  OUTPUT_VARIABLE output ERROR_VARIABLE errors RESULT_VARIABLE status)
if(NOT status EQUAL 0 OR errors MATCHES "error")
  message(FATAL_ERROR "clang-query failed:\n${output}${errors}")
endif()

string(REGEX MATCHALL "[^/\n]+:[0-9]+:[0-9]+: note: \"[a-z-]+\" binds" found "${output}")
list(TRANSFORM found REPLACE ":[0-9]+: note: \"(.+)\" binds" " \\1")
list(REMOVE_DUPLICATES found)
list(SORT found)

file(STRINGS ${samples} lines)
set(number 0)
foreach(line IN LISTS lines)
  math(EXPR number "${number} + 1")
  if(line MATCHES "// rejected: ([a-z-]+)")
    list(APPEND marked "rejected.asc:${number} ${CMAKE_MATCH_1}")
  endif()
endforeach()
list(SORT marked)

if(NOT found STREQUAL marked)
  message(FATAL_ERROR "Expected: ${marked}\nFound: ${found}\n${output}")
endif()

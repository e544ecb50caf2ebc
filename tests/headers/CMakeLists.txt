# Each public header compiles alone. That takes a while, so a test builds this target and `all` does not.
list(FILTER jobmeta_headers EXCLUDE REGEX "/include/jobmeta/(.*/detail|jobs/clients|group/discovery/sources)/")
set(alone)
set(all_includes)
foreach(header IN LISTS jobmeta_headers)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/include ${header})
  string(REGEX MATCH "^jobmeta/(mpi|simdjson)\\.hpp$" is_optional ${name})
  if(is_optional AND NOT TARGET "${jobmeta_${CMAKE_MATCH_1}_dependency}")
    continue()
  elseif(is_optional)
    list(APPEND optional_targets jobmeta::${CMAKE_MATCH_1})
  endif()
  string(MAKE_C_IDENTIFIER ${name} stem)
  file(CONFIGURE OUTPUT ${stem}.cpp CONTENT "#include <${name}>\n")
  list(APPEND alone ${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp)
  string(APPEND all_includes "#include <${name}>\n")
endforeach()

# The same objects link into one program with a unit that includes them all, so no header defines a name twice.
file(CONFIGURE OUTPUT all.cpp CONTENT "${all_includes}int main() {}\n")
jobmeta_add_program(jobmeta_header_check SOURCES ${alone} ${CMAKE_CURRENT_BINARY_DIR}/all.cpp
                    LINK jobmeta::jobmeta ${optional_targets})
set_target_properties(jobmeta_header_check PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
target_compile_options(jobmeta_header_check PRIVATE -O0 -Werror)

add_test(NAME headers.alone COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target jobmeta_header_check)
add_test(NAME headers.rules COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-rules ${PROJECT_SOURCE_DIR}/include/jobmeta)
add_test(NAME headers.programs
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-programs ${CMAKE_CXX_COMPILER} ${PROJECT_SOURCE_DIR}/include)
set_tests_properties(headers.alone headers.rules headers.programs PROPERTIES LABELS unsanitized)
set_tests_properties(headers.alone PROPERTIES RUN_SERIAL ON)

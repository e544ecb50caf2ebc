# Headers compile alone. The same objects link into one program with a unit that includes them all, so no header
# defines a name twice.
function(jobmeta_add_header_check target)
  set(alone)
  set(all_includes)
  foreach(header IN LISTS ARGN)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/include ${header})
    string(REGEX MATCH "^jobmeta/(mpi|pmix|simdjson)\\.hpp$" is_optional ${name})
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
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "${all_includes}int main() {}\n")
  jobmeta_add_program(${target} SOURCES ${alone} ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp
                      LINK jobmeta::jobmeta ${optional_targets})
  set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
  target_compile_options(${target} PRIVATE -O0 -Werror)
endfunction()

# A test builds those that the docs tell users to include. All of them take minutes, and are built by hand.
set(documented ${jobmeta_headers})
list(FILTER documented INCLUDE REGEX "/include/jobmeta/(dragon/)?[a-z_]+\\.hpp$")
jobmeta_add_header_check(jobmeta_header_check ${documented})
jobmeta_add_header_check(jobmeta_every_header_check ${jobmeta_headers})

add_test(NAME headers.alone COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target jobmeta_header_check)
add_test(NAME headers.programs
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-programs ${CMAKE_CXX_COMPILER} ${PROJECT_SOURCE_DIR}/include)
set_tests_properties(headers.alone PROPERTIES RUN_SERIAL ON)

# A program of this project's own, with its warnings, in bin/ of the build folder.
function(jobmeta_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  target_compile_options(${name} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow)
  set_target_properties(${name} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF
                                           RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  # The checks build every program several times, so there its sources share one reading of the headers.
  list(LENGTH arg_SOURCES count)
  if(CMAKE_BUILD_TYPE STREQUAL None AND count GREATER 1)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
  endif()
endfunction()

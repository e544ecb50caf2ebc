find_package(Threads REQUIRED)

add_library(jobmeta_test_main STATIC support/main.cpp)
target_link_libraries(jobmeta_test_main PUBLIC Catch2::Catch2 jobmeta::jobmeta)
target_include_directories(jobmeta_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(jobmeta_test_main PUBLIC JOBMETA_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                    JOBMETA_PROGRAM_DIR="${PROJECT_BINARY_DIR}/bin")
# Compiling the tests takes far longer than running them, so only the preset `optimised` asks for more.
set(JOBMETA_TEST_OPTIMISATION -O0 CACHE STRING "The optimisation flag of the tests")
target_compile_options(jobmeta_test_main PRIVATE -O0 INTERFACE ${JOBMETA_TEST_OPTIMISATION})

# The sources are compiled as one, so that the libraries' headers are read once.
function(jobmeta_add_tests name)
  jobmeta_add_program(jobmeta_${name}_tests SOURCES ${ARGN} LINK jobmeta_test_main)
  set_target_properties(jobmeta_${name}_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

file(GLOB group_sources CONFIGURE_DEPENDS core/*.cpp dragon/*.cpp group/*.cpp)
jobmeta_add_tests(group ${group_sources})
target_link_libraries(jobmeta_group_tests PRIVATE Threads::Threads)
if(TARGET simdjson::simdjson)
  target_link_libraries(jobmeta_group_tests PRIVATE jobmeta::simdjson)
  target_compile_definitions(jobmeta_group_tests PRIVATE JOBMETA_TEST_SIMDJSON)
else()
  add_test(NAME simdjson COMMAND ${CMAKE_COMMAND} -E echo "skipped: simdjson is not installed")
  set_tests_properties(simdjson PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endif()
foreach(part core dragon group)
  add_test(NAME ${part} COMMAND jobmeta_group_tests [${part}])
endforeach()
add_test(NAME locale COMMAND jobmeta_group_tests [locale])
set_tests_properties(locale PROPERTIES SKIP_REGULAR_EXPRESSION skipped)

file(GLOB script_sources CONFIGURE_DEPENDS script/*.cpp cli/*.cpp fuzz/*_test.cpp)
jobmeta_add_tests(script ${script_sources} threads_test.cpp)
target_link_libraries(jobmeta_script_tests PRIVATE Threads::Threads)
add_dependencies(jobmeta_script_tests jobmeta_cli)
if(TARGET jobmeta_cli_simdjson)
  target_compile_definitions(jobmeta_script_tests PRIVATE JOBMETA_TEST_SIMDJSON)
endif()
foreach(part script cli limits fuzz threads)
  add_test(NAME ${part} COMMAND jobmeta_script_tests [${part}])
endforeach()

# ThreadSanitizer needs only these.
jobmeta_add_tests(thread threads_test.cpp)
target_link_libraries(jobmeta_thread_tests PRIVATE Threads::Threads)
set_target_properties(jobmeta_thread_tests PROPERTIES EXCLUDE_FROM_ALL ON)

file(GLOB jobs_sources CONFIGURE_DEPENDS jobs/*.cpp jobs/clients/*.cpp)
jobmeta_add_tests(jobs ${jobs_sources})
target_link_libraries(jobmeta_jobs_tests PRIVATE Threads::Threads)
add_dependencies(jobmeta_jobs_tests jobmeta_cli)
# They mostly wait, so they are split to run side by side.
foreach(part jobs journal keeper local)
  add_test(NAME ${part} COMMAND jobmeta_jobs_tests [${part}])
  set_tests_properties(${part} PROPERTIES COST 10)
endforeach()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT docs.cpp DEPENDS ${pages} docs/extract.awk
                   COMMAND awk -f ${CMAKE_CURRENT_SOURCE_DIR}/docs/extract.awk ${pages} >docs.cpp)
jobmeta_add_program(jobmeta_docs_tests SOURCES docs.cpp LINK jobmeta_test_main)
target_compile_options(jobmeta_docs_tests PRIVATE -Wno-unused -Wno-unused-result)  # A block shows a call, and need not use it.
set_target_properties(jobmeta_docs_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
if(TARGET "${jobmeta_mpi_dependency}")
  target_link_libraries(jobmeta_docs_tests PRIVATE jobmeta::mpi)
  target_compile_definitions(jobmeta_docs_tests PRIVATE JOBMETA_TEST_MPI)
endif()
if(TARGET ${jobmeta_pmix_dependency})
  target_link_libraries(jobmeta_docs_tests PRIVATE jobmeta::pmix)
  target_compile_definitions(jobmeta_docs_tests PRIVATE JOBMETA_TEST_PMIX)
endif()
add_test(NAME docs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/check ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/bin)

add_test(NAME headers.rules COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/headers/check-rules ${PROJECT_SOURCE_DIR}/include/jobmeta)

file(GLOB_RECURSE jobmeta_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
if(JOBMETA_TEST_INTEGRATION)
  include(integration.cmake)
  add_subdirectory(headers)
endif()
add_subdirectory(cluster EXCLUDE_FROM_ALL)

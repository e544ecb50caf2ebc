find_package(Catch2 REQUIRED)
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

add_test(NAME cuda COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/dragon/check-cuda ${PROJECT_SOURCE_DIR}
                           "$<TARGET_PROPERTY:jobmeta_group_tests,INCLUDE_DIRECTORIES>")
set_tests_properties(cuda PROPERTIES SKIP_RETURN_CODE 77)

file(GLOB script_sources CONFIGURE_DEPENDS script/*.cpp cli/*.cpp fuzz/*_test.cpp)
jobmeta_add_tests(script ${script_sources})
add_dependencies(jobmeta_script_tests jobmeta_cli own_scheduler)
foreach(part script cli limits fuzz)
  add_test(NAME ${part} COMMAND jobmeta_script_tests [${part}])
endforeach()

file(GLOB jobs_sources CONFIGURE_DEPENDS jobs/*.cpp jobs/clients/*.cpp)
jobmeta_add_tests(jobs ${jobs_sources})
target_link_libraries(jobmeta_jobs_tests PRIVATE Threads::Threads)
add_dependencies(jobmeta_jobs_tests jobmeta_cli launcher sweep)
add_test(NAME jobs COMMAND jobmeta_jobs_tests)

jobmeta_add_tests(thread threads_test.cpp)
target_link_libraries(jobmeta_thread_tests PRIVATE Threads::Threads)
add_test(NAME threads COMMAND jobmeta_thread_tests)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT docs.cpp DEPENDS ${pages} docs/extract.awk
                   COMMAND awk -f ${CMAKE_CURRENT_SOURCE_DIR}/docs/extract.awk ${pages} >docs.cpp)
jobmeta_add_program(jobmeta_docs_tests SOURCES docs.cpp LINK jobmeta_test_main)
target_compile_options(jobmeta_docs_tests PRIVATE -Wno-unused -Wno-unused-result)  # A block shows a call, and need not use it.
set_target_properties(jobmeta_docs_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
if(TARGET MPI::MPI_CXX)
  target_link_libraries(jobmeta_docs_tests PRIVATE jobmeta::mpi)
  target_compile_definitions(jobmeta_docs_tests PRIVATE JOBMETA_TEST_MPI)
endif()
if(TARGET ${jobmeta_pmix_dependency})
  target_link_libraries(jobmeta_docs_tests PRIVATE jobmeta::pmix)
  target_compile_definitions(jobmeta_docs_tests PRIVATE JOBMETA_TEST_PMIX)
endif()
add_test(NAME docs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/check ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/bin)

foreach(route fetch subdirectory install archive mpi pmix)
  add_test(NAME consumer.${route}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consumer/check ${route} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(consumer.${route} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
                       "CXX=${CMAKE_CXX_COMPILER}")
endforeach()

file(GLOB_RECURSE jobmeta_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.hpp)
add_subdirectory(headers)
add_subdirectory(cluster EXCLUDE_FROM_ALL)

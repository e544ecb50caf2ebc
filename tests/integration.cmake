# The tests that compile programs as a user would: the examples, other projects, and CUDA.

jobmeta_add_tests(example examples_test.cpp)
add_dependencies(jobmeta_example_tests examples)
add_test(NAME examples COMMAND jobmeta_example_tests)

add_test(NAME cuda COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/dragon/check-cuda ${PROJECT_SOURCE_DIR}
                           "$<TARGET_PROPERTY:jobmeta_group_tests,INCLUDE_DIRECTORIES>")
set_tests_properties(cuda PROPERTIES SKIP_RETURN_CODE 77 COST 20)

foreach(route fetch subdirectory install archive offline mpi pmix)
  add_test(NAME consumer.${route}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consumer/check ${route} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(consumer.${route} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}")
endforeach()

jobmeta_add_program(demo SOURCES demo.cpp LINK jobmeta::jobmeta)
jobmeta_add_program(launcher SOURCES launcher.cpp LINK jobmeta::jobmeta)
jobmeta_add_program(own_scheduler SOURCES own_scheduler.cpp LINK jobmeta::core)
jobmeta_add_program(own_source SOURCES own_source.cpp LINK jobmeta::jobmeta)
jobmeta_add_program(sweep SOURCES sweep.cpp LINK jobmeta::jobmeta)
jobmeta_add_program(mpi_bootstrap SOURCES mpi_bootstrap.cpp LINK jobmeta::json)
if(TARGET MPI::MPI_CXX)
  jobmeta_add_program(mpi_ranks SOURCES mpi_ranks.cpp LINK jobmeta::mpi)
endif()

# They show the interface, so a fast build matters more than fast code.
get_directory_property(examples BUILDSYSTEM_TARGETS)
foreach(example IN LISTS examples)
  target_compile_options(${example} PRIVATE -O0)
endforeach()

# The MPI examples run for real in tests/cluster, and the launcher and the sweep in tests/jobs.
add_test(NAME example.demo COMMAND demo ${CMAKE_CURRENT_SOURCE_DIR}/data/distributed.json)
add_test(NAME example.mpi_bootstrap COMMAND mpi_bootstrap ${CMAKE_CURRENT_SOURCE_DIR}/data/distributed.json 2 true)
set_tests_properties(example.demo PROPERTIES PASS_REGULAR_EXPRESSION
                     "rank 1 of 3.*rank 2  192.0.2.12  transport PUID 258.*--ntasks=12.*--mem=10240M")
set_tests_properties(example.mpi_bootstrap PROPERTIES PASS_REGULAR_EXPRESSION "leaves the launch to 192.0.2.10")
add_test(NAME example.own_source COMMAND env -i FLOCK_RUN=17 FLOCK_HOSTS=wren,finch,lark FLOCK_WORKER=1
                                         $<TARGET_FILE:own_source>)
set_tests_properties(example.own_source PROPERTIES PASS_REGULAR_EXPRESSION "flock: rank 1 of 3 on finch, master at wren:[0-9]+")

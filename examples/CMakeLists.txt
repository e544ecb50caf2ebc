jobmeta_add_program(demo SOURCES demo.cpp LINK jobmeta::jobmeta)
jobmeta_add_program(launcher SOURCES launcher.cpp LINK jobmeta::jobmeta)
jobmeta_add_program(own_scheduler SOURCES own_scheduler.cpp LINK jobmeta::core)
jobmeta_add_program(own_source SOURCES own_source.cpp LINK jobmeta::jobmeta)
jobmeta_add_program(sweep SOURCES sweep.cpp LINK jobmeta::jobmeta)
jobmeta_add_program(mpi_bootstrap SOURCES mpi_bootstrap.cpp LINK jobmeta::json)
if(TARGET "${jobmeta_mpi_dependency}")
  jobmeta_add_program(mpi_ranks SOURCES mpi_ranks.cpp LINK jobmeta::mpi)
endif()

# They show the interface, so a fast build matters more than fast code.
get_directory_property(examples BUILDSYSTEM_TARGETS)
foreach(example IN LISTS examples)
  target_compile_options(${example} PRIVATE -O0)
endforeach()

add_custom_target(examples)
add_dependencies(examples ${examples})

# Built and run by `./run cluster`.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
jobmeta_add_tests(cluster ${sources})
add_dependencies(jobmeta_cluster_tests jobmeta_cli mpi_bootstrap)

# One CMake project holds one MPI, so each library's own compiler wrapper builds these.
foreach(mpi openmpi mpich)
  foreach(source ${CMAKE_CURRENT_SOURCE_DIR}/probe.cpp ${PROJECT_SOURCE_DIR}/examples/mpi_ranks.cpp)
    cmake_path(GET source STEM name)
    set(program ${PROJECT_BINARY_DIR}/bin/${name}.${mpi})
    add_custom_command(OUTPUT ${program} DEPENDS ${source} ${jobmeta_headers}
                       COMMAND mpicxx.${mpi} -std=c++20 -DOMPI_SKIP_MPICXX -Wl,--as-needed -I${PROJECT_SOURCE_DIR}/include ${source} -o ${program}
                               ${JOBMETA_PMIX_CFLAGS} ${JOBMETA_PMIX_LDFLAGS})
    add_custom_target(${name}_${mpi} DEPENDS ${program})
    add_dependencies(jobmeta_cluster_tests ${name}_${mpi})
  endforeach()
endforeach()

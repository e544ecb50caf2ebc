jobmeta_add_program(jobmeta_bench SOURCES main.cpp allocations.cpp compiling.cpp jobs.cpp peers.cpp python.cpp scaling.cpp
                    LINK jobmeta::jobmeta jobmeta::simdjson)
add_dependencies(jobmeta_bench jobmeta_cli)
target_compile_definitions(jobmeta_bench PRIVATE JOBMETA_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           JOBMETA_PROGRAM_DIR="${PROJECT_BINARY_DIR}/bin" JOBMETA_COMPILER="${CMAKE_CXX_COMPILER}")

# Peers that are measured if they are there.
find_path(INJA_INCLUDE_DIR inja/inja.hpp)
if(INJA_INCLUDE_DIR)
  # After the system's folders, so that inja and jobmeta use the same nlohmann/json.
  target_compile_options(jobmeta_bench PRIVATE "SHELL:-idirafter ${INJA_INCLUDE_DIR}")
  target_compile_definitions(jobmeta_bench PRIVATE JOBMETA_BENCH_INJA="${INJA_INCLUDE_DIR}")
endif()
find_library(SLURM_LIBRARY slurm)
if(SLURM_LIBRARY)
  target_link_libraries(jobmeta_bench PRIVATE ${SLURM_LIBRARY})
  target_compile_definitions(jobmeta_bench PRIVATE JOBMETA_BENCH_SLURM)
endif()

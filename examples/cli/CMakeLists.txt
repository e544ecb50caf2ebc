find_package(CLI11 2 REQUIRED)

set(group_sources group_commands.cpp find_group.cpp load_pmix.cpp pmix_parting.cpp pmi_relay.cpp)
jobmeta_add_program(jobmeta_cli SOURCES main.cpp output.cpp ${group_sources} script_commands.cpp job_commands.cpp
                    LINK jobmeta::jobmeta CLI11::CLI11 ${CMAKE_DL_LIBS})
set_target_properties(jobmeta_cli PROPERTIES OUTPUT_NAME jobmeta)
# The sources about groups use the same code, which is then optimised only once.
set_source_files_properties(${group_sources} PROPERTIES UNITY_GROUP group)
set_target_properties(jobmeta_cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
if(NOT CMAKE_BUILD_TYPE STREQUAL None)
  set_target_properties(jobmeta_cli PROPERTIES UNITY_BUILD_MODE GROUP)
endif()
target_compile_definitions(jobmeta_cli PRIVATE JOBMETA_CLI_VERSION="${PROJECT_VERSION}")

# The command loads libpmix when a launcher needs it, so it takes only the headers.
if(TARGET ${jobmeta_pmix_dependency})
  target_include_directories(jobmeta_cli SYSTEM PRIVATE
                             $<TARGET_PROPERTY:${jobmeta_pmix_dependency},INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(jobmeta_cli PRIVATE JOBMETA_CLI_PMIX_FOLDER="${JOBMETA_PMIX_LIBDIR}")
  target_link_libraries(jobmeta_cli PRIVATE Threads::Threads)
else()
  message(NOTICE "jobmeta: PMIx's headers were not found, so the command cannot ask Open MPI's mpirun for the hosts")
endif()

# Loading shared libraries takes longer than most commands do, and compute nodes may lack them. So a release
# takes in the static ones where the system has them.
get_target_property(yaml_is_imported ${jobmeta_yaml_dependency} IMPORTED)
if(CMAKE_BUILD_TYPE STREQUAL Release AND yaml_is_imported)
  include(CheckLinkerFlag)
  check_linker_flag(CXX "-static-libstdc++;-static-libgcc;-Wl,--as-needed" JOBMETA_LINKS_STATIC_RUNTIME)
  get_target_property(yaml_library ${jobmeta_yaml_dependency} LOCATION)
  cmake_path(REPLACE_FILENAME yaml_library libyaml-cpp.a)
  if(JOBMETA_LINKS_STATIC_RUNTIME AND EXISTS ${yaml_library})
    target_link_options(jobmeta_cli PRIVATE -static-libstdc++ -static-libgcc -Wl,--as-needed)
    get_target_property(libraries jobmeta_cli LINK_LIBRARIES)
    set_target_properties(jobmeta_cli PROPERTIES LINK_LIBRARIES "${yaml_library};${libraries}")
  endif()
endif()

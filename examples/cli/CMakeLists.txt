find_package(CLI11 2 REQUIRED)

jobmeta_add_program(jobmeta_cli SOURCES main.cpp output.cpp group_commands.cpp script_commands.cpp job_commands.cpp
                    LINK jobmeta::jobmeta CLI11::CLI11)
set_target_properties(jobmeta_cli PROPERTIES OUTPUT_NAME jobmeta)
target_compile_definitions(jobmeta_cli PRIVATE JOBMETA_CLI_VERSION="${PROJECT_VERSION}")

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

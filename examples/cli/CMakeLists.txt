set(group_sources group_commands.cpp find_group.cpp load_file.cpp load_pmix.cpp pmix_parting.cpp pmi_relay.cpp)
set(machine_sources script_commands.cpp job_commands.cpp)
jobmeta_add_program(jobmeta_cli SOURCES ${machine_sources} ${group_sources} main.cpp output.cpp
                    LINK jobmeta::jobmeta CLI11::CLI11 ${CMAKE_DL_LIBS})
set_target_properties(jobmeta_cli PROPERTIES OUTPUT_NAME jobmeta)
# The sources of each subject use the same code, which is then optimised only once.
set_source_files_properties(${group_sources} PROPERTIES UNITY_GROUP group)
set_source_files_properties(${machine_sources} PROPERTIES UNITY_GROUP machine)
set_target_properties(jobmeta_cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
if(NOT CMAKE_BUILD_TYPE STREQUAL None)
  set_target_properties(jobmeta_cli PROPERTIES UNITY_BUILD_MODE GROUP)
endif()
target_compile_options(jobmeta_cli PRIVATE $<$<CONFIG:Release>:-O2>)  # -O3 only makes the build longer.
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

# The same goes for simdjson, which is used through a module. Its path is relative to the parent of bin/.
# A Group passes between the two, so the module's name has a hash of all that decides its layout.
set(module_folder lib/jobmeta)
set(layout "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_CXX_FLAGS}")
file(GLOB_RECURSE layout_headers ${PROJECT_SOURCE_DIR}/include/jobmeta/core/* ${PROJECT_SOURCE_DIR}/include/jobmeta/group/*)
foreach(header IN LISTS layout_headers)
  file(READ ${header} text)
  string(MD5 layout "${layout}${text}")
endforeach()
set(module_name simdjson-${layout})
target_compile_definitions(jobmeta_cli PRIVATE JOBMETA_CLI_SIMDJSON_MODULE="${module_folder}/${module_name}.so")
if(TARGET ${jobmeta_simdjson_dependency})
  add_library(jobmeta_cli_simdjson MODULE simdjson_module.cpp)
  target_link_libraries(jobmeta_cli_simdjson PRIVATE jobmeta::simdjson)
  jobmeta_set_flags(jobmeta_cli_simdjson)
  set_target_properties(jobmeta_cli_simdjson PROPERTIES OUTPUT_NAME ${module_name} PREFIX "" INSTALL_RPATH_USE_LINK_PATH ON
                        CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${module_folder})
  add_dependencies(jobmeta_cli jobmeta_cli_simdjson)
endif()

# Loading shared libraries takes longer than most commands do, and compute nodes may lack them. So a release
# takes in the static ones where the system has them.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  include(CheckLinkerFlag)
  check_linker_flag(CXX "-static-libstdc++;-static-libgcc;-Wl,--as-needed" JOBMETA_LINKS_STATIC_RUNTIME)
  get_target_property(yaml_is_imported ${jobmeta_yaml_dependency} IMPORTED)
  set(yaml_library "")
  if(yaml_is_imported)
    get_target_property(yaml_library ${jobmeta_yaml_dependency} LOCATION)
    cmake_path(REPLACE_FILENAME yaml_library libyaml-cpp.a)
  endif()
  if(JOBMETA_LINKS_STATIC_RUNTIME AND (NOT yaml_is_imported OR EXISTS "${yaml_library}"))
    target_link_options(jobmeta_cli PRIVATE -static-libstdc++ -static-libgcc -Wl,--as-needed)
    get_target_property(libraries jobmeta_cli LINK_LIBRARIES)
    list(PREPEND libraries ${yaml_library})
    set_target_properties(jobmeta_cli PROPERTIES LINK_LIBRARIES "${libraries}")
  endif()
endif()

if(JOBMETA_INSTALL)
  include(GNUInstallDirs)
  set_target_properties(jobmeta_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS jobmeta_cli)
  if(TARGET jobmeta_cli_simdjson)
    install(TARGETS jobmeta_cli_simdjson DESTINATION ${CMAKE_INSTALL_BINDIR}/../${module_folder})
  endif()
endif()

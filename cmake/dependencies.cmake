include(${CMAKE_CURRENT_LIST_DIR}/link_dependencies.cmake)

# The releases that stand in for libraries which are not installed: an address and a SHA-256.
set(jobmeta_pin_nlohmann_json https://github.com/nlohmann/json/archive/refs/tags/v3.11.3.tar.gz
                              0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406)
set(jobmeta_pin_yaml-cpp https://github.com/jbeder/yaml-cpp/archive/refs/tags/0.8.0.tar.gz
                         fbe74bbdcee21d656715688706da3c8becfd946d92cd44705cc6098bb23b3a16)
set(jobmeta_pin_CLI11 https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.4.2.tar.gz
                      f2d893a65c3b1324c50d4e682c0cdc021dd0477ae2c048544f39eed6654b699a)
set(jobmeta_pin_Catch2 https://github.com/catchorg/Catch2/archive/refs/tags/v2.13.10.tar.gz
                       d54a712b7b1d7708bc7a819a8e6e47b2fde9536f487b89ccbca295072a7d9943)

# Sets `result` to the archive in `folder` that has this hash, whatever a browser has called it.
function(jobmeta_find_archive result folder sha256)
  set(${result} "" PARENT_SCOPE)
  string(REGEX REPLACE "[[*?]" "[\\0]" folder "${folder}")
  file(GLOB archives LIST_DIRECTORIES false "${folder}/*.tar.gz" "${folder}/*.tgz")
  foreach(archive IN LISTS archives)
    file(SHA256 ${archive} hash)
    if(hash STREQUAL sha256)
      set(${result} ${archive} PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Sets `result` to the pinned archive of `name`, if JOBMETA_ARCHIVES has it or else it can be downloaded.
function(jobmeta_get_archive result name url sha256)
  set(folder ${PROJECT_BINARY_DIR}/downloads)
  if(JOBMETA_ARCHIVES)
    set(folder ${JOBMETA_ARCHIVES})
  endif()
  jobmeta_find_archive(archive ${folder} ${sha256})
  if(NOT archive AND NOT JOBMETA_ARCHIVES AND JOBMETA_ALLOW_DOWNLOADS AND NOT FETCHCONTENT_FULLY_DISCONNECTED)
    file(DOWNLOAD ${url} ${folder}/${name}.tar.gz STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 20)
    jobmeta_find_archive(archive ${folder} ${sha256})
    if(NOT archive)
      string(REGEX REPLACE "^0;.*" "it does not have the expected hash" status "${status}")
      message(STATUS "jobmeta: ${name} is not installed, and its download failed (${status})")
    endif()
  endif()
  set(${result} "${archive}" PARENT_SCOPE)
endfunction()

# Adds the pinned release of `name` as a subproject, unless `target` exists. To lack it is no error yet, because
# jobmeta::core needs no library.
function(jobmeta_fall_back name target)
  if(TARGET ${target})
    return()
  endif()
  list(GET jobmeta_pin_${name} 0 url)
  list(GET jobmeta_pin_${name} 1 sha256)
  string(TOUPPER ${name} upper)
  if(NOT FETCHCONTENT_SOURCE_DIR_${upper})
    jobmeta_get_archive(url ${name} ${url} ${sha256})
  endif()
  if(NOT url)
    set(jobmeta_lacking ${jobmeta_lacking} ${name} PARENT_SCOPE)
    return()
  endif()

  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)  # So that these variables set the subprojects' options.
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  foreach(feature BUILD_CONTRIB BUILD_TESTS BUILD_TOOLS FORMAT_SOURCE)
    set(YAML_CPP_${feature} OFF)
  endforeach()
  set(CLI11_INSTALL OFF)
  set(BUILD_TESTING OFF)
  # The installed headers need these two, so they are installed beside them.
  set(JSON_Install ${JOBMETA_INSTALL})
  set(YAML_CPP_INSTALL ${JOBMETA_INSTALL})

  include(FetchContent)
  FetchContent_Declare(${name} URL ${url} URL_HASH SHA256=${sha256})
  FetchContent_MakeAvailable(${name})
  if(TARGET ${name})
    # Nobody's warnings should apply to its headers.
    set_property(TARGET ${name} APPEND PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES
                 $<BUILD_INTERFACE:$<TARGET_PROPERTY:${name},INTERFACE_INCLUDE_DIRECTORIES>>)
  endif()
  if(name STREQUAL "yaml-cpp")
    target_compile_options(yaml-cpp PRIVATE -w "SHELL:-include cstdint")  # It omits this header, which GCC 15 needs.
  endif()
endfunction()

set(jobmeta_lacking)
jobmeta_find_dependencies(json yaml simdjson pmix)
jobmeta_fall_back(nlohmann_json ${jobmeta_json_dependency})
jobmeta_fall_back(yaml-cpp ${jobmeta_yaml_dependency})
jobmeta_find_dependencies(yaml)

if(jobmeta_builds_command)
  find_package(CLI11 2 QUIET)
  jobmeta_fall_back(CLI11 CLI11::CLI11)
endif()
if(JOBMETA_BUILD_TESTS)
  find_package(Catch2 QUIET)
  jobmeta_fall_back(Catch2 Catch2::Catch2)
endif()

if(jobmeta_builds_command AND jobmeta_lacking)
  set(jobmeta_addresses)
  foreach(name IN LISTS jobmeta_lacking)
    list(GET jobmeta_pin_${name} 0 url)
    string(APPEND jobmeta_addresses "\n ${url}")
  endforeach()
  list(JOIN jobmeta_lacking ", " jobmeta_lacking)
  if(JOBMETA_ARCHIVES)
    message(FATAL_ERROR "Neither the system nor ${JOBMETA_ARCHIVES} has ${jobmeta_lacking}. "
                        "Put these archives in that folder, unchanged:${jobmeta_addresses}")
  endif()
  message(FATAL_ERROR "The system lacks ${jobmeta_lacking}, and nothing could be downloaded. Put these archives in a "
                      "folder, and set the variable JOBMETA_ARCHIVES to it:${jobmeta_addresses}")
endif()

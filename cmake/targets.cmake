foreach(part core json yaml simdjson pmix mpi jobmeta)
  add_library(jobmeta_${part} INTERFACE)
  add_library(jobmeta::${part} ALIAS jobmeta_${part})
  set_target_properties(jobmeta_${part} PROPERTIES EXPORT_NAME ${part})
endforeach()

# A parent's warning flags do not apply to a vendored copy.
if(NOT PROJECT_IS_TOP_LEVEL)
  set(jobmeta_system SYSTEM)
endif()
target_include_directories(jobmeta_core ${jobmeta_system} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(jobmeta_core INTERFACE cxx_std_20)

# The installed package picks its dependencies again, since their names differ between versions.
foreach(part json yaml simdjson pmix)
  target_link_libraries(jobmeta_${part} INTERFACE jobmeta_core $<BUILD_INTERFACE:${jobmeta_${part}_dependency}>)
endforeach()
target_link_libraries(jobmeta_jobmeta INTERFACE jobmeta_json jobmeta_yaml)
target_link_libraries(jobmeta_mpi INTERFACE jobmeta_core)
if(PROJECT_IS_TOP_LEVEL)
  jobmeta_link_mpi(jobmeta_mpi)
else()
  jobmeta_link_mpi_at_end_of(${CMAKE_SOURCE_DIR} jobmeta_mpi)
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(jobmeta_package_dir ${CMAKE_INSTALL_DATADIR}/cmake/jobmeta)
install(DIRECTORY include/jobmeta DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS jobmeta_core jobmeta_json jobmeta_yaml jobmeta_simdjson jobmeta_pmix jobmeta_mpi jobmeta_jobmeta
        EXPORT jobmetaTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT jobmetaTargets NAMESPACE jobmeta:: DESTINATION ${jobmeta_package_dir})
write_basic_package_version_file(jobmetaConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES cmake/jobmetaConfig.cmake cmake/link_dependencies.cmake ${PROJECT_BINARY_DIR}/jobmetaConfigVersion.cmake
        DESTINATION ${jobmeta_package_dir})
install(FILES LICENSE README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/jobmeta)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/jobmeta)

# The files for pkg-config name the headers relative to themselves, so that the prefix can be moved.
set(jobmeta_pc_dir ${CMAKE_INSTALL_DATADIR}/pkgconfig)
file(RELATIVE_PATH jobmeta_pc_include ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(name jobmeta jobmeta-core)
  configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${jobmeta_pc_dir})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "${PROJECT_SOURCE_DIR}/build")
  include(CPack)
endif()

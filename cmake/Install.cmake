# The installed library is a shared one, so that its users need none of its dependencies' headers.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(graintouch_shared SHARED $<TARGET_OBJECTS:graintouch>)
graintouch_configure(graintouch_shared)
set_target_properties(graintouch_shared PROPERTIES OUTPUT_NAME graintouch EXPORT_NAME graintouch
  INSTALL_RPATH_USE_LINK_PATH ON
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(graintouch_shared
  INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(graintouch_shared PRIVATE $<TARGET_PROPERTY:graintouch,LINK_LIBRARIES>)
target_link_options(graintouch_shared
  PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/graintouch)
configure_package_config_file(cmake/graintouch-config.cmake.in graintouch-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(graintouch-config-version.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS graintouch_shared EXPORT graintouch-targets)
if(GRAINTOUCH_MPI)
  add_library(graintouch_mpi_shared SHARED $<TARGET_OBJECTS:graintouch_mpi>)
  graintouch_configure(graintouch_mpi_shared)
  set_target_properties(graintouch_mpi_shared PROPERTIES OUTPUT_NAME graintouch_mpi EXPORT_NAME mpi
    INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_link_libraries(graintouch_mpi_shared PUBLIC graintouch_shared
    PRIVATE MPI::MPI_CXX fmt::fmt)
  install(TARGETS graintouch_mpi_shared EXPORT graintouch-targets)
endif()
install(EXPORT graintouch-targets NAMESPACE graintouch:: DESTINATION ${package_folder})
install(DIRECTORY include/graintouch TYPE INCLUDE)
install(FILES fortran/graintouch.f90 DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/graintouch)
install(FILES cmake/graintouch-fortran.cmake ${PROJECT_BINARY_DIR}/graintouch-config.cmake
  ${PROJECT_BINARY_DIR}/graintouch-config-version.cmake DESTINATION ${package_folder})
if(GRAINTOUCH_COMMAND)
  set_target_properties(graintouch_command PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS graintouch_command)
  if(GRAINTOUCH_MPI)
    set_target_properties(graintouch-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS graintouch-mpi)
  endif()
endif()

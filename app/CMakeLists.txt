set(cloud ${PROJECT_SOURCE_DIR}/data/reference_cloud.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${cloud})
file(READ ${cloud} cloud_text)
file(CONFIGURE OUTPUT reference_cloud.inc CONTENT "R\"(@cloud_text@)\"\n" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /main.cpp$)
add_library(graintouch_commands OBJECT ${sources})
graintouch_configure(graintouch_commands)
target_compile_options(graintouch_commands PRIVATE -Wno-overlength-strings)
target_compile_definitions(graintouch_commands PRIVATE GRAINTOUCH_VERSION="${PROJECT_VERSION}")
target_include_directories(graintouch_commands PRIVATE ${CMAKE_CURRENT_BINARY_DIR}
  PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(graintouch_commands PUBLIC graintouch PRIVATE CLI11::CLI11 fmt::fmt
  nlohmann_json::nlohmann_json)

add_executable(graintouch_command main.cpp)
graintouch_configure(graintouch_command)
set_target_properties(graintouch_command PROPERTIES OUTPUT_NAME graintouch)
target_compile_definitions(graintouch_command PRIVATE GRAINTOUCH_WITH_MPI=$<BOOL:${GRAINTOUCH_MPI}>)
target_link_libraries(graintouch_command PRIVATE graintouch_commands)

if(GRAINTOUCH_MPI)
  add_executable(graintouch-mpi mpi/main.cpp)
  graintouch_configure(graintouch-mpi)
  target_link_libraries(graintouch-mpi PRIVATE graintouch_commands graintouch_mpi)
  add_dependencies(graintouch_command graintouch-mpi)
endif()

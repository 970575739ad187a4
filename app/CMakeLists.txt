set(cloud ${PROJECT_SOURCE_DIR}/data/reference_cloud.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${cloud})
file(READ ${cloud} cloud_text)
file(CONFIGURE OUTPUT reference_cloud.inc CONTENT "R\"(@cloud_text@)\"\n" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(graintouch_command ${sources})
graintouch_configure(graintouch_command)
set_target_properties(graintouch_command PROPERTIES OUTPUT_NAME graintouch)
target_compile_options(graintouch_command PRIVATE -Wno-overlength-strings)
target_compile_definitions(graintouch_command PRIVATE GRAINTOUCH_VERSION="${PROJECT_VERSION}")
target_include_directories(graintouch_command PRIVATE ${CMAKE_CURRENT_BINARY_DIR}
  ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(graintouch_command PRIVATE graintouch CLI11::CLI11 fmt::fmt
  nlohmann_json::nlohmann_json)

cmake_minimum_required(VERSION 3.25)
project(graintouch VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Exact contact search for spheres of mixed sizes")

option(GRAINTOUCH_TESTS "Build the tests" OFF)
option(GRAINTOUCH_BENCH "Build the benchmarks, which need nanoflann and CGAL" OFF)
option(GRAINTOUCH_SANITIZE "Check addresses and undefined behaviour at run time" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

include(cmake/Dependencies.cmake)
include(cmake/Options.cmake)

add_subdirectory(src)
add_subdirectory(app)
if(GRAINTOUCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(GRAINTOUCH_BENCH)
  add_subdirectory(bench)
endif()

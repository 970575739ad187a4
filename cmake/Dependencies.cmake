# Each library is the system's copy if there is one, and otherwise a pinned release.
include(FetchContent)

function(graintouch_dependency name repository tag)
  FetchContent_Declare(${name} SYSTEM
    GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag}
    FIND_PACKAGE_ARGS ${ARGN} GLOBAL)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(BUILD_TESTING OFF)
  foreach(part TESTS EXAMPLES CONTRIB INSTALL)
    set(HWY_ENABLE_${part} OFF)
  endforeach()
  FetchContent_MakeAvailable(${name})
endfunction()

find_package(OpenMP REQUIRED COMPONENTS CXX)
graintouch_dependency(hwy google/highway 1.4.0 CONFIG)
if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy ALIAS hwy)
endif()
graintouch_dependency(fmt fmtlib/fmt 11.2.0 9 CONFIG)
graintouch_dependency(FastFloat fastfloat/fast_float v8.0.2 CONFIG)
graintouch_dependency(CLI11 CLIUtils/CLI11 v2.5.0 CONFIG)
graintouch_dependency(nlohmann_json nlohmann/json v3.12.0 CONFIG)
if(GRAINTOUCH_TESTS)
  graintouch_dependency(GTest google/googletest v1.17.0 CONFIG)
endif()

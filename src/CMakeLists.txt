file(GLOB sources CONFIGURE_DEPENDS core/*.cpp search/*.cpp io/*.cpp
  agglomerate/*.cpp audit/*.cpp dem/*.cpp report/*.cpp pack/*.cpp run/*.cpp c/*.cpp)
add_library(graintouch STATIC ${sources} search/cuda/curve.cpp)
add_library(graintouch::graintouch ALIAS graintouch)
graintouch_configure(graintouch)
target_include_directories(graintouch
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(graintouch PRIVATE hwy::hwy fmt::fmt FastFloat::fast_float OpenMP::OpenMP_CXX
  ZLIB::ZLIB pugixml::pugixml tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)

if(GRAINTOUCH_CUDA)
  file(GLOB kernels CONFIGURE_DEPENDS search/cuda/*.cu)
  target_sources(graintouch PRIVATE ${kernels})
  target_link_libraries(graintouch PRIVATE CUDA::cudart_static)
  set_target_properties(graintouch PROPERTIES CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY None)
  set(cuda_flags --fmad=false -Xcompiler=-ffp-contract=off --extended-lambda
    --expt-relaxed-constexpr -lineinfo)
  target_compile_options(graintouch PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
else()
  target_sources(graintouch PRIVATE search/cuda/absent.cpp)
endif()

if(GRAINTOUCH_MPI)
  file(GLOB sources CONFIGURE_DEPENDS mpi/*.cpp)
  add_library(graintouch_mpi STATIC ${sources})
  add_library(graintouch::mpi ALIAS graintouch_mpi)
  graintouch_configure(graintouch_mpi)
  target_include_directories(graintouch_mpi PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(graintouch_mpi PUBLIC graintouch PRIVATE MPI::MPI_CXX fmt::fmt)
endif()

# Highway includes these files from themselves.
file(GLOB simd_sources */*_simd.cpp)
set_source_files_properties(${simd_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

include(report/page.cmake)
set_source_files_properties(report/report.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}
  COMPILE_DEFINITIONS GRAINTOUCH_VERSION="${PROJECT_VERSION}"
  COMPILE_OPTIONS -Wno-overlength-strings)

# Selects lose their branches only if both of their sides may be worked out.
set_source_files_properties(dem/sweep_simd.cpp audit/grid.cpp audit/survey.cpp PROPERTIES COMPILE_OPTIONS
  "-fno-trapping-math")

# The kernels need vectors whose size is known at compile time, so Arm machines use NEON.
target_compile_definitions(graintouch PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|HWY_SSSE3)")

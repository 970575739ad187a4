include(GoogleTest)

set(scene_sources search/double_loop.cpp search/random_scene.cpp search/scene.cpp)
add_library(scenes STATIC ${scene_sources})
graintouch_configure(scenes)
target_include_directories(scenes PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(scenes PUBLIC graintouch hwy::hwy GTest::gmock)

file(GLOB sources CONFIGURE_DEPENDS search/*_test.cpp agglomerate/*.cpp dem/*.cpp c/*.cpp)
add_executable(library_tests ${sources})
graintouch_configure(library_tests)
target_link_libraries(library_tests PRIVATE scenes GTest::gtest_main)
gtest_discover_tests(library_tests DISCOVERY_MODE PRE_TEST)

if(GRAINTOUCH_MPI)
  # mpi/test_ranks.py starts this.
  add_executable(mpi_tests mpi/finder_test.cpp)
  graintouch_configure(mpi_tests)
  target_link_libraries(mpi_tests PRIVATE scenes graintouch::mpi MPI::MPI_CXX)
endif()

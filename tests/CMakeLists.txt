include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS search/*.cpp agglomerate/*.cpp dem/*.cpp c/*.cpp)
add_executable(library_tests ${sources})
graintouch_configure(library_tests)
target_include_directories(library_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(library_tests PRIVATE graintouch hwy::hwy GTest::gmock GTest::gtest_main)
gtest_discover_tests(library_tests DISCOVERY_MODE PRE_TEST)

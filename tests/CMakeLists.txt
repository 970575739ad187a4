include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS search/*.cpp)
add_executable(search_tests ${sources})
graintouch_configure(search_tests)
target_link_libraries(search_tests PRIVATE graintouch hwy::hwy GTest::gmock GTest::gtest_main)
gtest_discover_tests(search_tests DISCOVERY_MODE PRE_TEST)

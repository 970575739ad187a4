cmake_minimum_required(VERSION 4.4)
project(example LANGUAGES C)

find_package(graintouch 0.1 REQUIRED)
add_executable(example example.c)
target_compile_features(example PRIVATE c_std_23)
target_link_libraries(example PRIVATE graintouch::graintouch)

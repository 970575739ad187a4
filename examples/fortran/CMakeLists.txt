cmake_minimum_required(VERSION 4.4)
project(example LANGUAGES Fortran)

find_package(graintouch 0.1 REQUIRED)
add_executable(example example.f90)
target_link_libraries(example PRIVATE graintouch::fortran)

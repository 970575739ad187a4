cmake_minimum_required(VERSION 4.4)
project(example LANGUAGES CXX Fortran)

add_subdirectory(../.. graintouch)
add_executable(example ../cpp/example.cpp)
target_link_libraries(example PRIVATE graintouch::graintouch)
add_executable(fortran_example ../fortran/example.f90)
target_link_libraries(fortran_example PRIVATE graintouch::fortran)

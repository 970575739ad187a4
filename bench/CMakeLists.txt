find_path(NANOFLANN_INCLUDE nanoflann.hpp REQUIRED)
find_path(CGAL_INCLUDE CGAL/box_intersection_d.h REQUIRED)

add_library(peers STATIC nanoflann_search.cpp cgal_search.cpp)
graintouch_configure(peers)
target_include_directories(peers SYSTEM PRIVATE ${NANOFLANN_INCLUDE} ${CGAL_INCLUDE})
target_include_directories(peers PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(peers PUBLIC graintouch)
# The peers have no run-time dispatch, so they are built for this very machine.
target_compile_options(peers PRIVATE -march=native)

foreach(timer time_search time_files time_calls)
  add_executable(${timer} ${timer}.cpp)
  graintouch_configure(${timer})
  target_link_libraries(${timer} PRIVATE peers hwy::hwy CLI11::CLI11 fmt::fmt
    nlohmann_json::nlohmann_json)
endforeach()

if(GRAINTOUCH_MPI)
  add_executable(time_ranks time_ranks.cpp)
  graintouch_configure(time_ranks)
  target_link_libraries(time_ranks PRIVATE graintouch::mpi MPI::MPI_CXX fmt::fmt)
endif()

# A module file suits only the compiler that made it, so the project that uses it compiles it.
function(graintouch_add_fortran source)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(NOT "Fortran" IN_LIST languages OR TARGET graintouch::fortran)
    return()
  endif()
  set(modules ${CMAKE_CURRENT_BINARY_DIR}/graintouch_fortran)
  add_library(graintouch_fortran STATIC EXCLUDE_FROM_ALL ${source})
  add_library(graintouch::fortran ALIAS graintouch_fortran)
  set_target_properties(graintouch_fortran PROPERTIES Fortran_MODULE_DIRECTORY ${modules}
    POSITION_INDEPENDENT_CODE ON)
  target_include_directories(graintouch_fortran INTERFACE ${modules})
  target_link_libraries(graintouch_fortran PUBLIC graintouch::graintouch)
  # An older Fortran compiler's folder has an older C++ library, so the C++ compiler's come first.
  foreach(folder IN LISTS CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    target_link_options(graintouch_fortran INTERFACE -L${folder})
  endforeach()
endfunction()

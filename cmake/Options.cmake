# The compiler settings of every target in this project.
function(graintouch_configure target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
    VISIBILITY_INLINES_HIDDEN ON)
  # nvcc stops at C++20, so the public headers and those that the kernels include do too.
  target_compile_features(${target} PRIVATE cxx_std_23 INTERFACE cxx_std_20)
  # A fused multiply-add would change which pairs touch.
  set(flags -ffp-contract=off -fno-fast-math -fno-math-errno -fno-semantic-interposition -Wall
    -Wextra -Wpedantic)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
  if(GRAINTOUCH_SANITIZE)
    set(checks -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${checks} -fno-omit-frame-pointer)
    target_compile_definitions(${target} PRIVATE GRAINTOUCH_SANITIZE _GLIBCXX_ASSERTIONS)
    target_link_options(${target} PRIVATE ${checks})
  endif()
  if(CMAKE_UNITY_BUILD)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  endif()
  # These are slow to compile, and the address checks catch most of it. The fuzzer keeps them.
  if(GRAINTOUCH_SANITIZE AND NOT GRAINTOUCH_FUZZ)
    target_compile_options(${target} PRIVATE -fno-sanitize=null,pointer-overflow,vptr,object-size)
  endif()
endfunction()

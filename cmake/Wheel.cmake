# A wheel carries the libraries that a plain system lacks. The command is the program itself, so it
# starts without Python. It lands apart from the module, so each has its own copy of them.
function(graintouch_install_in_wheel target destination libraries path_to_libraries)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN/${path_to_libraries})
  install(TARGETS ${target} RUNTIME_DEPENDENCY_SET ${target}_libraries DESTINATION ${destination})
  install(RUNTIME_DEPENDENCY_SET ${target}_libraries DESTINATION ${libraries}
    PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|z)\\.so")
endfunction()

graintouch_install_in_wheel(_core graintouch graintouch/lib lib)
graintouch_install_in_wheel(graintouch_command ${SKBUILD_SCRIPTS_DIR}
  ${SKBUILD_DATA_DIR}/lib/graintouch ../lib/graintouch)

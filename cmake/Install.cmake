include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/animstep)

install(TARGETS animstep EXPORT animstepProgram)
if(TARGET animstep_clock)
  install(TARGETS animstep_clock DESTINATION lib/animstep) # where the program looks, from its own folder
endif()
install(TARGETS animstep_core EXPORT animstepCore FILE_SET HEADERS)
install(EXPORT animstepProgram NAMESPACE animstep:: DESTINATION ${package_dir})
install(EXPORT animstepCore NAMESPACE animstep:: DESTINATION ${package_dir})
write_basic_package_version_file(animstepConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/animstepConfig.cmake cmake/Dependencies.cmake tools/cmake/AnimstepHelpers.cmake
              tools/cmake/AnimstepListCases.cmake ${PROJECT_BINARY_DIR}/animstepConfigVersion.cmake
        DESTINATION ${package_dir})

install(DIRECTORY schemas tools/adapters DESTINATION ${CMAKE_INSTALL_DATADIR}/animstep)
install(DIRECTORY docs fixtures DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN .animstep-cache EXCLUDE)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

set(shells bash zsh fish)
set(scripts bash-completion/completions/animstep zsh/vendor-completions/_animstep fish/vendor_completions.d/animstep.fish)
foreach(shell script IN ZIP_LISTS shells scripts)
  add_custom_command(OUTPUT completion.${shell} COMMAND animstep completion ${shell} > completion.${shell}
                     DEPENDS animstep VERBATIM)
  cmake_path(GET script PARENT_PATH folder)
  cmake_path(GET script FILENAME name)
  install(FILES ${PROJECT_BINARY_DIR}/completion.${shell} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} RENAME ${name})
endforeach()
add_custom_target(completions ALL DEPENDS completion.bash completion.zsh completion.fish)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The animstep project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only programs that link animstep::core need these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "pkg-config, libagg-dev, libdeflate-dev, libdraco-dev, libfmt-dev, libgif-dev, libglm-dev, libmeshoptimizer-dev, \
libstb-dev, libwebp-dev, libxxhash-dev, libyaml-cpp-dev, libzstd-dev, zlib1g-dev")
include(CPack)

# animstep_bake(OUTPUT out.glb INPUT clip.glb [CLIP name] [RATE 30] [TOLERANCE 1mm] [OPTIONS flag...])
# Bakes again when the input, any file that it refers to, or animstep itself changes. List OUTPUT in a target to run it.
function(animstep_bake)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "OUTPUT;INPUT;CLIP;RATE;TOLERANCE" "OPTIONS")
  if(NOT arg_OUTPUT OR NOT arg_INPUT OR arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: animstep_bake(OUTPUT file INPUT file [CLIP x] [RATE r] [TOLERANCE d] [OPTIONS flag...])")
  endif()
  cmake_path(ABSOLUTE_PATH arg_INPUT BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" NORMALIZE)
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  foreach(flag clip rate tolerance)
    string(TOUPPER ${flag} keyword)
    if(DEFINED arg_${keyword})
      list(APPEND arg_OPTIONS --${flag} "${arg_${keyword}}")
    endif()
  endforeach()
  add_custom_command(
    OUTPUT "${arg_OUTPUT}"
    COMMAND animstep::animstep bake "${arg_INPUT}" -o "${arg_OUTPUT}" --depfile "${arg_OUTPUT}.d" ${arg_OPTIONS}
    DEPENDS "${arg_INPUT}" animstep::animstep
    DEPFILE "${arg_OUTPUT}.d"
    VERBATIM)
endfunction()

# animstep_add_tests([SUITE animstep.yaml] [PREFIX animstep/])
# One CTest test for each case. They are listed when ctest runs, so a new clip needs no reconfiguring.
function(animstep_add_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "SUITE;PREFIX" "")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: animstep_add_tests([SUITE file] [PREFIX text])")
  endif()
  if(NOT DEFINED arg_SUITE)
    set(arg_SUITE animstep.yaml)
  endif()
  if(NOT DEFINED arg_PREFIX)
    set(arg_PREFIX animstep/)
  endif()
  cmake_path(ABSOLUTE_PATH arg_SUITE BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" NORMALIZE)
  string(MD5 id "${arg_PREFIX}${arg_SUITE}")
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/animstep-tests-${id}")
  file(
    GENERATE
    OUTPUT "${stem}-$<CONFIG>.cmake"
    CONTENT
      "set(program [==[$<TARGET_FILE:animstep::animstep>]==])
set(suite [==[${arg_SUITE}]==])
set(prefix [==[${arg_PREFIX}]==])
set(cache [==[${stem}-cache]==])
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/AnimstepListCases.cmake]==])
")
  get_property(several_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(configuration "${CMAKE_BUILD_TYPE}")
  if(several_configurations)
    set(configuration "\${CTEST_CONFIGURATION_TYPE}")
  endif()
  file(WRITE "${stem}.cmake" "include(\"${stem}-${configuration}.cmake\")\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${stem}.cmake")
endfunction()

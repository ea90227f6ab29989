# Most of a build goes on instantiating the same templates for each file, so many files are compiled as one unit. That
# asks for file-local names to differ within a unit. Only the units that profiles show to be hot are optimised hard.
set(ANIMSTEP_HOT_FLAGS $<$<CONFIG:Release>:-O2> CACHE STRING "For the code that a run spends its time in")
set(ANIMSTEP_COLD_FLAGS $<$<CONFIG:Release>:-Og> CACHE STRING "For the rest")

# animstep_unit(TARGET NAME REGEX [FLAG...])
# Moves the files that match out of the caller's `sources`, and into the target.
function(animstep_unit target name regex)
  set(files ${sources})
  list(FILTER files INCLUDE REGEX ${regex})
  list(FILTER sources EXCLUDE REGEX ${regex})
  set(sources ${sources} PARENT_SCOPE)
  list(TRANSFORM files PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  list(LENGTH files count)
  if(ANIMSTEP_UNITY AND count GREATER 1)
    list(TRANSFORM files REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE lines)
    string(JOIN "" text ${lines})
    set(files ${CMAKE_CURRENT_BINARY_DIR}/${name}_unit.cpp)
    file(CONFIGURE OUTPUT ${files} CONTENT "${text}" @ONLY)
  endif()
  target_sources(${target} PRIVATE ${files})
  set_property(SOURCE ${files} APPEND PROPERTY COMPILE_OPTIONS ${ARGN})
endfunction()

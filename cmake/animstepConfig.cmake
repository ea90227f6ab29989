include("${CMAKE_CURRENT_LIST_DIR}/animstepProgram.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AnimstepHelpers.cmake")

# `COMPONENTS program` asks for the helpers alone, which need no compiler and no -dev packages.
set(animstep_program_FOUND TRUE)
if(NOT animstep_FIND_COMPONENTS STREQUAL "program")
  include("${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/animstepCore.cmake")
  set(animstep_core_FOUND TRUE)
endif()

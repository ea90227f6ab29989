add_library(animstep_fuzz_readers OBJECT readers.cpp)
target_include_directories(animstep_fuzz_readers PUBLIC ..)
target_link_libraries(animstep_fuzz_readers PUBLIC animstep_tools)

# Without ANIMSTEP_FUZZERS these are only compiled, which keeps them from rotting.
if(NOT ANIMSTEP_FUZZERS)
  target_sources(animstep_fuzz_readers PRIVATE entry.cpp)
  target_compile_definitions(animstep_fuzz_readers PRIVATE ANIMSTEP_READER="yaml")
  return()
endif()

add_custom_target(fuzzers)
foreach(reader yaml json gltf glb bvh capture moves png suite)
  add_executable(fuzz_${reader} entry.cpp)
  target_compile_definitions(fuzz_${reader} PRIVATE ANIMSTEP_READER="${reader}")
  target_link_libraries(fuzz_${reader} PRIVATE animstep_fuzz_readers)
  target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${reader})
endforeach()

add_library(animstep_fuzz_readers OBJECT readers.cpp)
target_include_directories(animstep_fuzz_readers PUBLIC ..)
target_compile_options(animstep_fuzz_readers PRIVATE ${ANIMSTEP_COLD_FLAGS})
target_link_libraries(animstep_fuzz_readers PUBLIC animstep_tools)

# Without ANIMSTEP_SANITIZE the entry is only compiled, which keeps it from rotting.
if(NOT ANIMSTEP_SANITIZE)
  target_sources(animstep_fuzz_readers PRIVATE entry.cpp)
  return()
endif()

add_executable(fuzzer entry.cpp)
target_link_libraries(fuzzer PRIVATE animstep_fuzz_readers)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

add_executable(binary_fbx binary_fbx.cpp)
target_include_directories(binary_fbx PRIVATE ..)
target_link_libraries(binary_fbx PRIVATE animstep::core fmt::fmt PkgConfig::animstep_deflate)
add_dependencies(fuzzer binary_fbx)

find_package(benchmark REQUIRED)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)

add_library(animstep_workloads STATIC workloads.cpp)
target_link_libraries(animstep_workloads PUBLIC animstep_rig fmt::fmt)

add_executable(write_workloads write_workloads.cpp)
target_link_libraries(write_workloads PRIVATE animstep_workloads)

add_executable(lint_accuracy lint_accuracy.cpp)
target_link_libraries(lint_accuracy PRIVATE animstep::core fmt::fmt)

add_executable(animstep_bench)
set(sources baking.cpp engines.cpp fbx.cpp pictures.cpp sampling.cpp traces.cpp)
animstep_unit(animstep_bench bench .)
target_link_libraries(animstep_bench PRIVATE animstep_workloads benchmark::benchmark_main yaml-cpp PkgConfig::animstep_stb
                                             PkgConfig::animstep_deflate PkgConfig::assimp)

find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS animstep/*.cpp)
add_library(animstep_core STATIC ${sources})
add_library(animstep::core ALIAS animstep_core)
set_target_properties(animstep_core PROPERTIES EXPORT_NAME core POSITION_INDEPENDENT_CODE ON)
target_compile_features(animstep_core PUBLIC cxx_std_20)

# Public, because inline code in the headers has to give the same bits as the library.
target_compile_options(animstep_core PUBLIC -ffp-contract=off PRIVATE -fno-semantic-interposition)
target_include_directories(animstep_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                                                $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(
  animstep_core
  PUBLIC glm::glm
  PRIVATE fmt::fmt
          hwy::hwy
          meshoptimizer::meshoptimizer
          TBB::tbb
          yaml-cpp
          PkgConfig::animstep_agg
          PkgConfig::animstep_deflate
          PkgConfig::animstep_stb
          PkgConfig::animstep_xxhash
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

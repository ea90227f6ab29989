find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)
set(ANIMSTEP_PROPERTY_CASES 2000 CACHE STRING "How many cases each property test tries")

add_subdirectory(fuzz)

# The work is in the library, and optimising the tests themselves would double the build.
add_compile_options(-O0 -Wno-sign-compare $<$<BOOL:${ANIMSTEP_SANITIZE}>:-fno-sanitize=fuzzer-no-link>)
add_compile_definitions(ANIMSTEP_FIXTURES="${PROJECT_SOURCE_DIR}/fixtures")

foreach(toy player mixer game)
  add_executable(toy-${toy} support/toy_${toy}.cpp)
  target_include_directories(toy-${toy} PRIVATE ../core)
  target_link_libraries(toy-${toy} PRIVATE nlohmann_json::nlohmann_json)
endforeach()

# A program of its own, so that CI's matrix of compilers builds nothing else.
add_executable(same_bits same_bits/same_bits_test.cpp)
target_link_libraries(same_bits PRIVATE animstep_rig fmt::fmt GTest::gtest_main)
gtest_discover_tests(same_bits DISCOVERY_MODE PRE_TEST)

file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
list(FILTER sources EXCLUDE REGEX "^(same_bits/|support/(rig|toy_[a-z]+).cpp)")
set(properties rapidcheck)
if(WIN32)
  # RapidCheck isn't built for Windows, so the files with property tests stay out.
  set(properties)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} includes REGEX "include <rapidcheck")
    if(includes)
      list(REMOVE_ITEM sources ${source})
    endif()
  endforeach()
  add_executable(toy-windows systems/toy_windows.cpp)
  target_link_options(toy-windows PRIVATE -municode)
endif()
add_executable(animstep_tests)
animstep_unit(animstep_tests motion "^(base|sequence|measure|bake|diff|render)/")
animstep_unit(animstep_tests formats "^(io|formats|project)/")
animstep_unit(animstep_tests checks "^(timestep|events|game|lint|engines)/")
animstep_unit(animstep_tests machines "^machine/")
animstep_unit(animstep_tests rest .)
add_dependencies(animstep_tests animstep toy-player toy-mixer toy-game)
target_link_libraries(animstep_tests PRIVATE animstep_fuzz_readers animstep_rig GTest::gmock_main
                                             nlohmann_json::nlohmann_json PkgConfig::animstep_stb ${properties})
target_compile_definitions(
  animstep_tests PRIVATE ANIMSTEP_PROGRAMS="$<TARGET_FILE_DIR:animstep>:$<TARGET_FILE_DIR:toy-player>"
                         ANIMSTEP_SANITIZED=$<IF:$<OR:$<BOOL:${ANIMSTEP_SANITIZE}>,$<BOOL:${ANIMSTEP_RACES}>>,true,false>)
if(NOT ANIMSTEP_UNITY)
  target_precompile_headers(animstep_tests PRIVATE support/workspace.hpp)
endif()
# A fixed seed, so that a run repeats. Run the program itself, with RC_PARAMS unset, to try others.
gtest_discover_tests(animstep_tests DISCOVERY_MODE PRE_TEST
                     PROPERTIES TIMEOUT 900 ENVIRONMENT "RC_PARAMS=seed=1 max_success=${ANIMSTEP_PROPERTY_CASES}")

add_executable(released_consumer released/consumer.cpp)
target_link_libraries(released_consumer PRIVATE animstep::core)
add_test(NAME Released.AConsumerOfEveryInstalledHeaderRuns COMMAND released_consumer)

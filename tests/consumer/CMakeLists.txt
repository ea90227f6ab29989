# Another team's project. It gets animstep from the git URL in ANIMSTEP_GIT, or else from an installed package.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
enable_testing()

if(ANIMSTEP_GIT)
  include(FetchContent)
  FetchContent_Declare(animstep GIT_REPOSITORY ${ANIMSTEP_GIT} GIT_TAG ${ANIMSTEP_COMMIT})
  FetchContent_MakeAvailable(animstep)
else()
  find_package(animstep 0.1 REQUIRED)
  animstep_bake(OUTPUT limp.glb INPUT clips/limp.yaml RATE 30)
  add_custom_target(bakes ALL DEPENDS limp.glb)
  animstep_add_tests()
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE animstep::core)
add_test(NAME game COMMAND game)

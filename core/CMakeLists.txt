find_package(nlohmann_json REQUIRED)
find_package(utf8cpp REQUIRED)
find_package(nanoflann REQUIRED)
find_package(hwy REQUIRED)

add_library(animstep_core STATIC)
add_library(animstep::core ALIAS animstep_core)
set_target_properties(animstep_core PROPERTIES EXPORT_NAME core POSITION_INDEPENDENT_CODE ON)
target_compile_features(animstep_core PUBLIC cxx_std_20)

file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS animstep/*.cpp)
if(WIN32)
  list(FILTER sources EXCLUDE REGEX /system/posix/)
  animstep_unit(animstep_core windows /system/windows/ ${ANIMSTEP_COLD_FLAGS}) # windows.h's macros would spoil the rest
else()
  list(FILTER sources EXCLUDE REGEX /system/windows/)
endif()
animstep_unit(animstep_core kernels /sequence/kernels.cpp ${ANIMSTEP_HOT_FLAGS} $<$<CONFIG:Release>:-O3>) # includes itself
animstep_unit(animstep_core motion "^animstep/(base|sequence|measure|timestep|bake|diff|game|render)/" ${ANIMSTEP_HOT_FLAGS})
animstep_unit(animstep_core machines "^animstep/machine(_checks)?/" ${ANIMSTEP_HOT_FLAGS})
animstep_unit(animstep_core formats "^animstep/(io|formats)/" ${ANIMSTEP_HOT_FLAGS})
animstep_unit(animstep_core lint ^animstep/lint/ ${ANIMSTEP_HOT_FLAGS})
animstep_unit(animstep_core projects ^animstep/project/ ${ANIMSTEP_COLD_FLAGS})
animstep_unit(animstep_core rest . ${ANIMSTEP_COLD_FLAGS})

# Built in, so that labels are the same pixels whatever fonts a user has.
set(ANIMSTEP_FONT /usr/share/fonts/truetype/wqy/wqy-microhei.ttc CACHE FILEPATH "The font WenQuanYi Micro Hei")
if(NOT EXISTS ${ANIMSTEP_FONT})
  message(FATAL_ERROR "${ANIMSTEP_FONT} is missing; install fonts-wqy-microhei, or set ANIMSTEP_FONT to that file")
endif()
target_compile_definitions(animstep_core PRIVATE ANIMSTEP_FONT="${ANIMSTEP_FONT}")

# Each installed header is a promise, so these are all that other projects get.
set(headers
    bake/bake base/color base/error base/time base/transform formats/asset sequence/batch sequence/curve sequence/data sequence/rig
    sequence/playback sequence/player sequence/pose sequence/scene sequence/sequence sequence/signal sequence/track
    timestep/body timestep/clock timestep/frame_clock timestep/game_adapter timestep/step_blend)
list(TRANSFORM headers REPLACE ".+" "animstep/\\0.hpp")
target_sources(animstep_core PUBLIC FILE_SET HEADERS FILES ${headers})

target_include_directories(animstep_core SYSTEM PRIVATE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>) # not its library

# Public, because inline code in the headers has to give the same bits as the library.
target_compile_options(animstep_core PUBLIC -ffp-contract=off PRIVATE -fno-semantic-interposition)
target_link_libraries(
  animstep_core
  PUBLIC glm::glm
  PRIVATE fmt::fmt
          meshoptimizer::meshoptimizer
          Threads::Threads
          yaml-cpp
          PkgConfig::animstep_agg
          PkgConfig::animstep_deflate
          PkgConfig::animstep_draco
          PkgConfig::animstep_gif
          PkgConfig::animstep_stb
          PkgConfig::animstep_webp
          PkgConfig::animstep_xxhash
          PkgConfig::animstep_zlib
          PkgConfig::animstep_zstd
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
          $<BUILD_INTERFACE:nanoflann::nanoflann>
          $<BUILD_INTERFACE:utf8cpp>)
if(MINGW)
  # For long_paths.cpp, sqrt.cpp and utf8_paths.cpp in system/windows.
  foreach(name __imp_CreateFileW __imp_DeleteFileW __imp_RemoveDirectoryW __imp__wmkdir __imp__wstat64 _wclosedir _wopendir
               _wreaddir sqrt _ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
    target_link_options(animstep_core INTERFACE LINKER:--wrap=${name},--undefined=__wrap_${name})
  endforeach()
  target_link_options(animstep_core INTERFACE LINKER:--stack,8388608) # as on Linux
endif()

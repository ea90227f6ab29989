# Stands in for Dependencies.cmake in a self-contained build. It makes the same targets from the folder that
# scripts/libraries fills: Debian's static library where there is one for the system, and otherwise Debian's source.
enable_language(C)
find_package(Threads REQUIRED)
set(unpacked ${ANIMSTEP_LIBRARIES}/${ANIMSTEP_DEBIAN_ARCHITECTURE}/usr)
set(source ${ANIMSTEP_LIBRARIES}/sources)
set(archives ${unpacked}/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)

add_compile_options(-ffp-contract=off)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  add_compile_options(-Wno-psabi) # notes about linking with code from before GCC 10
endif()
add_link_options(-static)

# from_package(TARGET [ARCHIVE NAME] [INCLUDE FOLDER...])
function(from_package target)
  cmake_parse_arguments(PARSE_ARGV 1 the "" ARCHIVE INCLUDE)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${the_INCLUDE} ${unpacked}/include)
  if(the_ARCHIVE)
    target_link_libraries(${target} INTERFACE ${archives}/lib${the_ARCHIVE}.a)
  endif()
endfunction()

# from_source(TARGET FOLDER [UNITED] FILES PATTERN... [EXCEPT REGEX] INCLUDE FOLDER... [DEFINE NAME...])
function(from_source target folder)
  cmake_parse_arguments(PARSE_ARGV 2 the UNITED EXCEPT "FILES;INCLUDE;DEFINE")
  list(TRANSFORM the_FILES PREPEND ${folder}/)
  list(TRANSFORM the_INCLUDE PREPEND ${folder}/ REGEX "^[^/]")
  file(GLOB_RECURSE files RELATIVE ${folder} ${the_FILES})
  if(the_EXCEPT)
    list(FILTER files EXCLUDE REGEX ${the_EXCEPT})
  endif()
  list(TRANSFORM files PREPEND ${folder}/)
  string(MAKE_C_IDENTIFIER built_${target} built)
  add_library(${built} STATIC EXCLUDE_FROM_ALL ${files})
  set_target_properties(${built} PROPERTIES UNITY_BUILD ${the_UNITED} UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${built} PRIVATE -w)
  target_include_directories(${built} SYSTEM PUBLIC ${the_INCLUDE})
  target_compile_definitions(${built} PUBLIC ${the_DEFINE})
  add_library(${target} ALIAS ${built})
endfunction()

foreach(target glm::glm hwy::hwy nlohmann_json::nlohmann_json nanoflann::nanoflann CLI11::CLI11)
  from_package(${target})
endforeach()
from_package(utf8cpp INCLUDE ${unpacked}/include/utf8cpp)
from_source(fmt::fmt ${source}/fmtlib FILES src/format.cc INCLUDE include)
from_source(meshoptimizer::meshoptimizer ${source}/meshoptimizer FILES src/*codec.cpp src/vertexfilter.cpp INCLUDE src)
set(google ${unpacked}/src/googletest)
from_source(GTest::gtest_main ${google}/googletest FILES src/gtest-all.cc src/gtest_main.cc INCLUDE include .)
from_source(GTest::gmock_main ${google}/googlemock FILES src/gmock-all.cc INCLUDE include .)
target_link_libraries(built_GTest__gmock_main PUBLIC GTest::gtest_main)

if(WIN32)
  from_source(yaml-cpp ${source}/yaml-cpp FILES src/*.cpp UNITED INCLUDE include DEFINE YAML_CPP_STATIC_DEFINE
              EXCEPT "contrib|emit|node|/(convert|memory|parse|ostream_wrapper)\\.cpp")
  from_source(PkgConfig::animstep_deflate ${source}/libdeflate FILES lib/*.c EXCEPT /arm/ INCLUDE .)
  from_source(PkgConfig::animstep_gif ${source}/giflib FILES egif_lib.c gif_hash.c gifalloc.c openbsd-reallocarray.c INCLUDE .)
  from_source(PkgConfig::animstep_utf8proc ${source}/utf8proc FILES utf8proc.c INCLUDE . DEFINE UTF8PROC_STATIC)
  from_source(PkgConfig::animstep_webp ${source}/libwebp FILES src/dec/*.c src/dsp/*.c src/utils/*.c INCLUDE src .
              EXCEPT "enc|cost|ssim|mips|msa|neon|bit_writer|quant_levels_utils")
  from_source(PkgConfig::animstep_xxhash ${source}/xxhash FILES xxhash.c INCLUDE .)
  from_source(PkgConfig::animstep_zlib ${source}/zlib FILES adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c INCLUDE .)
  from_source(PkgConfig::animstep_zstd ${source}/libzstd/lib FILES common/*.c decompress/*.c INCLUDE . DEFINE ZSTD_DISABLE_ASM)

  # Draco's decoder alone, with the features of Debian's build but for its file converter.
  set(made ${PROJECT_BINARY_DIR}/libraries)
  file(STRINGS ${unpacked}/include/draco/draco_features.h features REGEX "^#define .*_SUPPORTED")
  list(FILTER features EXCLUDE REGEX TRANSCODER)
  list(JOIN features "\n" features)
  file(CONFIGURE OUTPUT ${made}/draco/draco_features.h CONTENT "${features}\n")
  # Ahead of Debian's copy of that header, or we would lay out Draco's classes otherwise than it does.
  include_directories(BEFORE SYSTEM ${made})
  from_source(PkgConfig::animstep_draco ${source}/draco/src FILES draco/*.cc UNITED INCLUDE . ${made}
              EXCEPT "_test|encod|cycle_timer|/(io|tools|javascript|maya|unity|scene|texture|material|animation)/")

  file(CONFIGURE OUTPUT ${made}/stb_image.c CONTENT "#define STB_IMAGE_IMPLEMENTATION\n#include <stb_image.h>\n")
  file(CONFIGURE OUTPUT ${made}/stb_write.c CONTENT "#define STB_IMAGE_WRITE_IMPLEMENTATION\n#include <stb_image_write.h>\n")
  file(CONFIGURE OUTPUT ${made}/stb_truetype.c CONTENT "#define STB_TRUETYPE_IMPLEMENTATION\n#include <stb_truetype.h>\n")
  from_source(PkgConfig::animstep_stb ${made} FILES stb_image.c stb_truetype.c stb_write.c INCLUDE ${unpacked}/include/stb)

  # All that is used of AGG is in its headers, but for its fonts. Those are plain bytes, so they only change wrapping.
  set(fonts agg_embedded_raster_fonts.o)
  add_custom_command(
    OUTPUT ${made}/fonts.obj WORKING_DIRECTORY ${made} VERBATIM
    COMMAND ${CMAKE_AR} x ${archives}/libagg.a ${fonts}
    COMMAND ${CMAKE_OBJCOPY} -O pe-x86-64 -j .rodata --rename-section .rodata=.rdata ${fonts} fonts.obj)
  add_library(built_agg STATIC ${made}/fonts.obj)
  set_target_properties(built_agg PROPERTIES LINKER_LANGUAGE C)
  target_include_directories(built_agg SYSTEM PUBLIC ${unpacked}/include/agg2)
  add_library(PkgConfig::animstep_agg ALIAS built_agg)
else()
  from_package(yaml-cpp ARCHIVE yaml-cpp)
  from_package(rapidcheck ARCHIVE rapidcheck)
  from_package(PkgConfig::animstep_agg ARCHIVE agg INCLUDE ${unpacked}/include/agg2)
  from_package(PkgConfig::animstep_deflate ARCHIVE deflate)
  from_package(PkgConfig::animstep_draco ARCHIVE draco)
  from_package(PkgConfig::animstep_gif ARCHIVE gif)
  from_package(PkgConfig::animstep_stb ARCHIVE stb INCLUDE ${unpacked}/include/stb)
  from_package(PkgConfig::animstep_utf8proc ARCHIVE utf8proc)
  from_package(PkgConfig::animstep_webp ARCHIVE webp)
  from_package(PkgConfig::animstep_xxhash ARCHIVE xxhash)
  from_package(PkgConfig::animstep_zlib ARCHIVE z)
  from_package(PkgConfig::animstep_zstd ARCHIVE zstd)
endif()

# Later calls of find_package for these have nothing left to do.
foreach(package CLI11 GTest hwy nanoflann nlohmann_json rapidcheck utf8cpp)
  file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}Config.cmake)
endforeach()

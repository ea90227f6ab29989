find_package(CLI11 REQUIRED)
if(NOT TARGET PkgConfig::animstep_utf8proc)
  pkg_check_modules(animstep_utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
endif()

file(READ viewer/page.css page_style)
file(READ viewer/viewer.html viewer_body)
# The page is one file, so its modules are joined into one, each after those that it imports. Their top-level names differ.
set(modules dom unpack report pen pose props clip camera raster meshes stage timeline tracks graph address details list controls
            clip_player machine_player viewer)
list(TRANSFORM modules REPLACE ".+" "viewer/\\0.js")
foreach(module IN LISTS modules)
  file(READ ${module} text)
  string(REGEX REPLACE "\n(import [^\n]*|export )" "\n" text "${text}")
  string(REGEX REPLACE "/\\*\\*([^*]|\\*[^/])*\\*/" "" text "${text}") # the types, which only tsc reads
  string(APPEND viewer_script "${text}")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS viewer/page.css viewer/viewer.html ${modules})
configure_file(viewer/embedded.cpp.in embedded.cpp @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

# All but main, so that tests and fuzzers can link it.
add_library(animstep_tools STATIC ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "^(main.cpp|adapters/)") # users build those
animstep_unit(animstep_tools tools . ${ANIMSTEP_COLD_FLAGS})
target_include_directories(animstep_tools PUBLIC .)
target_link_libraries(animstep_tools PUBLIC animstep::core fmt::fmt
                      PRIVATE CLI11::CLI11 PkgConfig::animstep_deflate PkgConfig::animstep_utf8proc PkgConfig::animstep_xxhash)
target_compile_definitions(animstep_tools PRIVATE ANIMSTEP_VERSION="${PROJECT_VERSION}")

add_executable(animstep main.cpp)
add_executable(animstep::animstep ALIAS animstep)
target_compile_options(animstep PRIVATE ${ANIMSTEP_COLD_FLAGS})
# The linker keeps the first copy of each template that it meets, so the hot code goes first.
target_link_libraries(animstep PRIVATE $<TARGET_OBJECTS:animstep_core> animstep_tools)
set_target_properties(animstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # It is loaded into users' games, so it takes none of this build's sanitizers or libraries.
  add_library(animstep_clock MODULE adapters/own_loop_clock.cpp)
  set_target_properties(animstep_clock PROPERTIES OUTPUT_NAME animstep-clock LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                  CXX_VISIBILITY_PRESET hidden LINK_OPTIONS LINKER:--as-needed)
  target_compile_options(animstep_clock PRIVATE -O2 -fno-exceptions -fno-sanitize=all -U_FORTIFY_SOURCE)
  target_link_libraries(animstep_clock PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(animstep animstep_clock)
endif()

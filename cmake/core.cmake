# The library, with its inner names visible.
#   inlay_core      src/, which knows no system. Whoever links it alone defines system_cpu_level.
#   inlay_host      host/: the disk, threads and the clock, as objects.
#   inlay_internal  Both, for the command line and the tests.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
if(WASI)
  set(system_sources host/wasm/*.c)
elseif(WIN32)
  set(system_sources host/native/*.c host/windows/*.c)
else()
  set(system_sources host/native/*.c host/posix/*.c)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  list(APPEND system_sources host/notifiers/inotify.c)
elseif(INLAY_LIBUV)
  list(APPEND system_sources host/notifiers/libuv.c)
elseif(NOT WASI)
  list(APPEND system_sources host/notifiers/none.c)
endif()
file(GLOB host_sources CONFIGURE_DEPENDS host/*.c ${system_sources})
file(GLOB_RECURSE other_sources CONFIGURE_DEPENDS src/*.cpp src/*.h host/*.h include/*.h)
add_custom_command(OUTPUT source_hash.c
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/source_hash.cmake
  DEPENDS ${core_sources} ${host_sources} ${other_sources} cmake/source_hash.cmake
  VERBATIM)

# The one C++ file. It takes none of inlay_settings, so its compiler need not match the C one's sanitisers.
if(INLAY_ASTC)
  enable_language(CXX)
  set(CMAKE_CXX_LINKER_PREFERENCE_PROPAGATES OFF) # programs are still linked as C
  list(REMOVE_ITEM CMAKE_CXX_IMPLICIT_LINK_LIBRARIES gcc_s) # a DLL on Windows; the C compiler adds the right one
  add_library(inlay_astc OBJECT src/codec/texture/astc.cpp)
  set_target_properties(inlay_astc PROPERTIES CXX_STANDARD 11 CXX_VISIBILITY_PRESET hidden)
  target_include_directories(inlay_astc PRIVATE src)
  target_compile_definitions(inlay_astc PRIVATE ASTCENC_DYNAMIC_LIBRARY) # which gives its functions C names
  target_compile_options(inlay_astc PRIVATE -Wall -Wextra -Wpedantic $<$<BOOL:${INLAY_WERROR}>:-Werror>)
  target_link_libraries(inlay_astc PRIVATE inlay_dependencies)
  set(astc_objects $<TARGET_OBJECTS:inlay_astc>)
endif()

add_library(inlay_core STATIC ${core_sources} ${astc_objects})
target_include_directories(inlay_core PUBLIC include src .)
target_link_libraries(inlay_core PUBLIC inlay_settings inlay_dependencies)

add_library(inlay_host OBJECT ${host_sources} ${PROJECT_BINARY_DIR}/source_hash.c)
target_include_directories(inlay_host PRIVATE include src .)
target_link_libraries(inlay_host PRIVATE inlay_settings inlay_dependencies)
if(INLAY_SVG AND NOT WASI)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(rsvg QUIET librsvg-2.0>=2.52)
  inlay_require(rsvg_FOUND "librsvg 2.52 or later")
  list(TRANSFORM rsvg_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE rsvg_flags)
  set_source_files_properties(host/native/svg.c PROPERTIES COMPILE_OPTIONS "${rsvg_flags}")
endif()

if(WASI)
  add_library(Threads::Threads INTERFACE IMPORTED) # they are in its C library
else()
  find_package(Threads REQUIRED)
endif()
set(library_objects $<TARGET_OBJECTS:inlay_core> ${astc_objects} $<TARGET_OBJECTS:inlay_host>)
add_library(inlay_internal STATIC ${library_objects})
set_target_properties(inlay_internal PROPERTIES LINKER_LANGUAGE C)
target_include_directories(inlay_internal PUBLIC include src .)
target_link_libraries(inlay_internal PUBLIC inlay_settings inlay_dependencies Threads::Threads)

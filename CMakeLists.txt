cmake_minimum_required(VERSION 3.18)

file(STRINGS include/inlay.h version_line REGEX "#define INLAY_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(inlay VERSION ${version} LANGUAGES C DESCRIPTION "Texture-atlas packer")

option(INLAY_TESTS "Build the tests" OFF)
option(INLAY_FUZZERS "Build the libFuzzer targets (needs Clang)" OFF)
option(INLAY_WERROR "Treat warnings as errors" OFF)
set(INLAY_SANITIZE "" CACHE STRING "Sanitisers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release)
endif()

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)
include(cmake/core.cmake)
include(cmake/editor.cmake)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(inlay ${cli_sources})
target_link_libraries(inlay PRIVATE inlay_editor_server)

if(WASI)
  include(cmake/wasm.cmake)
elseif(WIN32)
  include(cmake/windows.cmake)
elseif(INLAY_PORTABLE)
  include(cmake/portable.cmake)
elseif(NOT INLAY_SANITIZE)
  include(cmake/libraries.cmake)
  include(cmake/install.cmake)
endif()
if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set_target_properties(inlay PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# The benchmark's drivers.
foreach(driver floor strips)
  add_executable(inlay-${driver} EXCLUDE_FROM_ALL bench/${driver}.c)
  target_link_libraries(inlay-${driver} PRIVATE inlay_internal)
endforeach()

if(INLAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(INLAY_TESTS OR INLAY_FUZZERS)
  add_subdirectory(fuzz harnesses) # build/fuzz is a build of its own
endif()

# The system's libraries, gathered in the target inlay_dependencies.
add_library(inlay_dependencies INTERFACE)

find_package(Threads REQUIRED)
target_link_libraries(inlay_dependencies INTERFACE Threads::Threads m ${CMAKE_DL_LIBS})

# For a library that is compiled in from its header, or loaded only when a file needs it.
function(inlay_use_header name header)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${ARGN})
  if(NOT ${name}_INCLUDE_DIR)
    message(FATAL_ERROR "${header} was not found. scripts/install-deps.sh installs or names what is missing.")
  endif()
  target_include_directories(inlay_dependencies SYSTEM INTERFACE ${${name}_INCLUDE_DIR})
  set_property(GLOBAL APPEND PROPERTY inlay_headers ${${name}_INCLUDE_DIR}/${header})
endfunction()

# The static archive is preferred, since each shared library adds to the start of every run.
function(inlay_use_library name header)
  inlay_use_header(${name} ${header} ${ARGN})
  find_library(${name}_LIBRARY NAMES lib${name}.a ${name} REQUIRED)
  target_link_libraries(inlay_dependencies INTERFACE ${${name}_LIBRARY})
  set_property(GLOBAL APPEND PROPERTY inlay_libraries ${name})
endfunction()

inlay_use_library(deflate libdeflate.h)
inlay_use_library(expat expat.h)
inlay_use_library(utf8proc utf8proc.h)
inlay_use_library(pcre2-8 pcre2.h)
inlay_use_library(lua5.4 lauxlib.h lua5.4 lua54)
inlay_use_header(xxhash xxhash.h)
inlay_use_header(gif gif_lib.h)
inlay_use_header(jpeg jpeglib.h)
inlay_use_header(lcms2 lcms2.h)
inlay_use_header(tiff tiffio.h)
inlay_use_header(webp webp/demux.h)

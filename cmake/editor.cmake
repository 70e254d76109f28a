# The editor's server, with the page in editor/web/ compiled into it.
file(GLOB editor_sources CONFIGURE_DEPENDS editor/core/*.c editor/server/*.c)
file(GLOB_RECURSE web_files CONFIGURE_DEPENDS editor/web/*)
list(FILTER web_files INCLUDE REGEX "\\.(html|css|js|svg|png)$")

# The list is a file too, so that taking one away also makes the page out of date.
file(CONFIGURE OUTPUT web_files.txt CONTENT "@web_files@" @ONLY)
add_custom_command(OUTPUT web_files.c
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/editor/web -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${web_files} ${PROJECT_BINARY_DIR}/web_files.txt cmake/embed.cmake
  COMMENT "Embedding editor/web"
  VERBATIM)

add_library(inlay_editor STATIC ${editor_sources} ${PROJECT_BINARY_DIR}/web_files.c)
target_link_libraries(inlay_editor PUBLIC inlay_core)

inlay_use_header(civetweb civetweb.h)
find_library(civetweb_LIBRARY NAMES libcivetweb.a civetweb REQUIRED)
target_link_libraries(inlay_editor PRIVATE ${civetweb_LIBRARY} $<$<PLATFORM_ID:Windows>:ws2_32>)

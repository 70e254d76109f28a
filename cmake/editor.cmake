# The editor's core, which answers requests and knows no system. Link inlay_core or inlay_internal after it.
file(GLOB editor_core_sources CONFIGURE_DEPENDS editor/core/*.c)
add_library(inlay_editor_core STATIC ${editor_core_sources})
target_include_directories(inlay_editor_core PUBLIC include src .)
target_link_libraries(inlay_editor_core PUBLIC inlay_settings inlay_dependencies)

# Its server, with the page in editor/web/ compiled into it.
file(GLOB editor_server_sources CONFIGURE_DEPENDS editor/server/*.c)
file(GLOB_RECURSE web_files CONFIGURE_DEPENDS editor/web/*)
list(FILTER web_files INCLUDE REGEX "\\.(html|css|js|svg|png)$")

# The list is a file too, so that taking one away also makes the page out of date.
file(CONFIGURE OUTPUT web_files.txt CONTENT "@web_files@" @ONLY)
add_custom_command(OUTPUT web_files.c
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/editor/web -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${web_files} ${PROJECT_BINARY_DIR}/web_files.txt cmake/embed.cmake
  COMMENT "Embedding editor/web"
  VERBATIM)

add_library(inlay_editor_server STATIC ${editor_server_sources} ${PROJECT_BINARY_DIR}/web_files.c)
target_link_libraries(inlay_editor_server PUBLIC inlay_editor_core inlay_internal)
if(WASI)
  target_sources(inlay_editor_server PRIVATE editor/server/wasm/listener.c)
else()
  inlay_use_header(civetweb civetweb.h)
  inlay_find_library(civetweb)
  target_sources(inlay_editor_server PRIVATE editor/server/native/listener.c)
  target_link_libraries(inlay_editor_server PRIVATE ${civetweb_FILE} $<$<PLATFORM_ID:Windows>:ws2_32>)
endif()

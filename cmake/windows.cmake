# One exe that needs only the DLLs of Windows 10. packaging/dependencies.txt lists what is linked in.
enable_language(RC)

target_compile_definitions(inlay_settings INTERFACE
  _WIN32_WINNT=0x0A00 __USE_MINGW_ANSI_STDIO=1 _POSIX_THREAD_SAFE_FUNCTIONS UTF8PROC_STATIC XML_STATIC)
# GCC cannot align the stack for AVX on Windows, so aligned moves must not be used.
target_compile_options(inlay_settings INTERFACE $<$<COMPILE_LANG_AND_ID:C,GNU>:-Wa,-muse-unaligned-vector-move>
  -Werror=implicit-function-declaration)

target_link_libraries(inlay_dependencies INTERFACE pthread bcrypt)
if(INLAY_LIBUV) # its DLLs would slow the start of every run, so they are loaded when it calls them
  file(GLOB delayed_imports ${built}/lib/lib*-delayed.a)
  target_link_libraries(inlay_dependencies INTERFACE ${delayed_imports} ws2_32)
endif()

configure_file(packaging/windows/inlay.rc.in inlay.rc @ONLY)
add_library(inlay_resources OBJECT ${PROJECT_BINARY_DIR}/inlay.rc)
set_source_files_properties(${PROJECT_BINARY_DIR}/inlay.rc PROPERTIES OBJECT_DEPENDS
  "${PROJECT_SOURCE_DIR}/packaging/windows/inlay.ico;${PROJECT_SOURCE_DIR}/packaging/windows/inlay.manifest")
target_link_libraries(inlay PRIVATE inlay_resources)
# The stack is as large as on Linux. With no time stamp, the same source gives the same exe.
target_link_options(inlay PRIVATE -static $<$<CONFIG:Release>:-s>
  LINKER:--gc-sections LINKER:--stack,8388608 LINKER:--no-insert-timestamp)

add_library(inlay_static INTERFACE)
target_include_directories(inlay_static INTERFACE include)
target_link_libraries(inlay_static INTERFACE $<LINK_ONLY:inlay_internal>)
add_library(inlay::static ALIAS inlay_static)
add_library(inlay::inlay ALIAS inlay_static)

# Each unit/test_*.c is one cmocka program. The other files in unit/ are helpers that all of them may use.
find_package(PkgConfig REQUIRED)
pkg_check_modules(test_libraries REQUIRED IMPORTED_TARGET cmocka spng zlib)

file(GLOB helper_sources CONFIGURE_DEPENDS unit/*.c)
list(FILTER helper_sources EXCLUDE REGEX "/test_[^/]*$")
add_library(test_helpers STATIC ${helper_sources})
target_link_libraries(test_helpers PUBLIC inlay_internal PkgConfig::test_libraries)

# Here for the compiler's warnings and the linter; installed/ builds and runs them as a user would.
file(GLOB example_sources CONFIGURE_DEPENDS ../examples/library/*.c)
add_library(examples OBJECT ${example_sources})
target_link_libraries(examples PRIVATE inlay_internal)

if(CMAKE_CROSSCOMPILING_EMULATOR)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/inlay-emulated
    CONTENT "#!/bin/sh\nexec '${emulator}' '$<TARGET_FILE:inlay>' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()

file(GLOB test_sources CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  if(name MATCHES "^test_core_") # linked without host/, which proves that the core needs no system
    target_sources(${name} PRIVATE unit/no_host/cpu_level.c)
    target_link_libraries(${name} PRIVATE inlay_editor_core inlay_core PkgConfig::test_libraries)
  else()
    target_link_libraries(${name} PRIVATE test_helpers)
  endif()
  add_test(NAME ${name} COMMAND ${name})
endforeach()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_subdirectory(faults)
  target_compile_definitions(test_allocator PRIVATE WRAPS_ALLOCATION)
  foreach(function malloc calloc realloc mmap pthread_create qsort)
    target_link_options(test_allocator PRIVATE LINKER:--wrap=${function})
  endforeach()
endif()

# One program for Linux that needs no library, or for macOS that needs only the system's. packaging/portable/ has the
# toolchain, and packaging/dependencies.txt lists what is linked in.
if(APPLE)
  target_link_options(inlay_settings INTERFACE LINKER:-dead_strip)
else()
  target_link_options(inlay_settings INTERFACE -static LINKER:--gc-sections)
  # musl's own allocator keeps little that is freed, and makes threads wait for each other.
  target_link_libraries(inlay PRIVATE ${built}/lib/libmimalloc.a)
endif()

# For the tests, which name one program.
if(CMAKE_CROSSCOMPILING_EMULATOR)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/inlay-emulated
    CONTENT "#!/bin/sh\nexec ${CMAKE_CROSSCOMPILING_EMULATOR} '$<TARGET_FILE:inlay>' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()

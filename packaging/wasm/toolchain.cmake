# Cross-building for WebAssembly with Clang. CMAKE_PREFIX_PATH comes from dependencies.sh, which builds the C library.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(WASI ON)
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_AR llvm-ar-19 CACHE FILEPATH "")
set(CMAKE_RANLIB llvm-ranlib-19 CACHE FILEPATH "")
set(CMAKE_SYSROOT ${CMAKE_PREFIX_PATH}/sysroot)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_PREFIX_PATH)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/compile-flags.txt flags)
list(JOIN flags " " CMAKE_C_FLAGS_INIT)
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -fno-exceptions -isystem /usr/lib/llvm-19/include/wasm32-wasi/c++/v1")

set(CMAKE_FIND_ROOT_PATH ${CMAKE_PREFIX_PATH})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# An engine compiles all that runs, in every run, so small code is quick code.
set(CMAKE_C_FLAGS_RELEASE "-O2 -fno-unroll-loops -mllvm=-inline-threshold=40 -DNDEBUG" CACHE STRING "")

# inlay.wasm holds the command line and what the npm package's modules call. packaging/wasm/split.js cuts it in two.
file(GLOB binding_sources CONFIGURE_DEPENDS js/binding/*.c)
# The host's objects are named, since nothing refers to its exports, and its sbrk must come before the C library's.
target_sources(inlay PRIVATE ${binding_sources} $<TARGET_OBJECTS:inlay_host>)
target_link_libraries(inlay PRIVATE setjmp)
set_target_properties(inlay PROPERTIES SUFFIX .wasm)

target_link_options(inlay PRIVATE -mexec-model=reactor -Qunused-arguments
  -O0 # or Clang would run wasm-opt, and put the map out of date
  LINKER:-Map=inlay.map,--strip-debug,--import-memory,--export=malloc,--export=free
  LINKER:--initial-memory=33554432,--max-memory=4294967296 # as in js/src/runtime/instance.js
  LINKER:-z,stack-size=4194304,--stack-first) # a stack that comes first traps when it overflows

# The program's own objects, linked so that each function named by a WRAP in this folder goes through it.
set(fault_sources board.c disk_faults.c memory_faults.c)
add_executable(inlay-faulty EXCLUDE_FROM_ALL ${fault_sources} $<TARGET_OBJECTS:inlay>)
add_dependencies(inlay-faulty inlay)
target_link_libraries(inlay-faulty PRIVATE inlay_editor_server)
set_target_properties(inlay-faulty PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${fault_sources})

foreach(source ${fault_sources})
  file(STRINGS ${source} lines REGEX "^WRAP\\(")
  list(TRANSFORM lines REPLACE "^WRAP\\([^,]*, ([a-z0-9_]+).*" "\\1")
  foreach(name ${lines})
    target_link_options(inlay-faulty PRIVATE LINKER:--wrap=${name})
    list(APPEND unwrap --redefine-sym ${name}=__real_${name})
  endforeach()
endforeach()

# The image libraries and the web server call the real functions, whether they are archives or shared: most cannot
# tell their caller that it was memory which ran out.
foreach(name ${codec_libraries} civetweb)
  list(APPEND archives ${${name}_FILE})
endforeach()
list(FILTER archives INCLUDE REGEX "\\.a$")
if(archives)
  add_custom_command(OUTPUT unwrapped.o
    COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o unwrapped.o -Wl,--whole-archive ${archives}
    COMMAND ${CMAKE_OBJCOPY} ${unwrap} unwrapped.o
    DEPENDS ${archives} ${fault_sources} VERBATIM)
  target_sources(inlay-faulty PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/unwrapped.o)
endif()

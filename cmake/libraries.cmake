# What other projects link: inlay::shared and inlay::static. Both are made of the core, the host and the libraries
# that packaging/dependencies.sh built. They show only the names of inlay.h, and pass on none of our own compiler
# settings. For the rest they use the system's shared libraries, since its archives are not position-independent.
set(shared_dependencies "")
foreach(name ${system_libraries})
  find_library(${name}_SHARED_LIBRARY ${name} REQUIRED)
  list(APPEND shared_dependencies ${${name}_SHARED_LIBRARY})
endforeach()
list(APPEND shared_dependencies Threads::Threads ${runtime_libraries})

add_library(inlay_shared SHARED ${library_objects})
set_target_properties(inlay_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(inlay_shared PRIVATE ${built_archives} ${shared_dependencies})
if(NOT APPLE)
  target_link_options(inlay_shared PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined LINKER:--as-needed)
endif()

# Inner names can be made local only within one object. Apple's linker does it unasked.
set(whole_object ${PROJECT_BINARY_DIR}/inlay.o)
if(NOT APPLE)
  set(ungroup -Wl,--force-group-allocation) # or a C++ program's own copy of a group would replace ours
  set(hide_inner_names COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=inlay_* --localize-hidden ${whole_object})
endif()
add_custom_command(OUTPUT ${whole_object}
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib ${ungroup} -o ${whole_object} ${library_objects} ${built_archives}
  ${hide_inner_names}
  DEPENDS inlay_internal ${built_archives} COMMAND_EXPAND_LISTS VERBATIM)
add_library(inlay_static STATIC ${whole_object})
target_link_libraries(inlay_static INTERFACE
  "$<BUILD_INTERFACE:${shared_dependencies}>" "$<INSTALL_INTERFACE:${system_libraries};pthread;${runtime_libraries}>")

foreach(kind shared static)
  set_target_properties(inlay_${kind} PROPERTIES OUTPUT_NAME inlay EXPORT_NAME ${kind} LINKER_LANGUAGE C)
  target_include_directories(inlay_${kind} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  add_library(inlay::${kind} ALIAS inlay_${kind})
endforeach()
if(BUILD_SHARED_LIBS)
  add_library(inlay::inlay ALIAS inlay_shared)
else()
  add_library(inlay::inlay ALIAS inlay_static)
endif()

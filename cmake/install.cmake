# What `make install` puts in place. No file names the prefix, so the result can be moved.
if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  return()
endif()
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(made ${PROJECT_BINARY_DIR}/installed)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/inlay)

add_custom_target(inlay_installed ALL)
add_dependencies(inlay_installed inlay inlay_shared inlay_static)
install(TARGETS inlay)
install(TARGETS inlay_shared inlay_static EXPORT inlay-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/inlay.h TYPE INCLUDE)
install(FILES LICENSE CHANGELOG.md TYPE DOC)

install(EXPORT inlay-targets NAMESPACE inlay:: DESTINATION ${package_folder})
write_basic_package_version_file(${made}/inlay-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/inlay-config.cmake ${made}/inlay-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pc_libraries ${system_libraries} pthread ${runtime_libraries})
list(JOIN pc_libraries " -l" pc_libraries)
configure_file(cmake/inlay.pc.in ${made}/inlay.pc @ONLY)
install(FILES ${made}/inlay.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# For the packages, which carry the licence of each library.
file(GLOB built_licences ${built}/licences/*)
list(JOIN built_licences "\n" built_licences)
list(JOIN licensed_files "\n" licensed_files)
file(WRITE ${made}/built-licences.txt "${built_licences}\n")
file(WRITE ${made}/system-files.txt "${licensed_files}\n")

# Installs what `inlay WORDS...` prints.
function(inlay_install_printed file folder)
  add_custom_command(OUTPUT ${made}/${file} COMMAND inlay ${ARGN} > ${made}/${file} DEPENDS inlay)
  add_custom_target(inlay_printed_${file} DEPENDS ${made}/${file})
  add_dependencies(inlay_installed inlay_printed_${file})
  install(FILES ${made}/${file} DESTINATION ${folder})
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  inlay_install_printed(inlay.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
  inlay_install_printed(inlay.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completions bash)
  inlay_install_printed(_inlay ${CMAKE_INSTALL_DATADIR}/zsh/site-functions completions zsh)
  inlay_install_printed(inlay.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d completions fish)
endif()

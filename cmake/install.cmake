# What `cmake --install` copies: the component `program`, and `library` for other CMake projects.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(documents ${PROJECT_BINARY_DIR}/documents)
file(MAKE_DIRECTORY ${documents})
add_custom_command(
  OUTPUT ${documents}/wafersim.1 ${documents}/wafersim.bash ${documents}/scenario.schema.json
  COMMAND wafersim document man > wafersim.1
  COMMAND wafersim document bash > wafersim.bash
  COMMAND wafersim schema > scenario.schema.json
  WORKING_DIRECTORY ${documents}
  DEPENDS wafersim)
add_custom_target(wafersim_documents ALL DEPENDS ${documents}/wafersim.1)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
set(data ${CMAKE_INSTALL_DATADIR}/wafersim)
install(TARGETS wafersim)
install(DIRECTORY configs scenarios DESTINATION ${data})
install(FILES ${documents}/scenario.schema.json DESTINATION ${data})
install(FILES ${documents}/wafersim.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${documents}/wafersim.bash RENAME wafersim
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE RENAME copyright TYPE DOC)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/wafersim)
get_property(libraries GLOBAL PROPERTY WAFERSIM_LIBRARIES)
install(TARGETS ${libraries} EXPORT wafersim
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/wafersim)
install(EXPORT wafersim NAMESPACE wafersim:: FILE wafersim-targets.cmake DESTINATION ${package})
install(DIRECTORY base models host kernels study cli
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/wafersim FILES_MATCHING PATTERN *.hpp)
install(DIRECTORY examples/own_kernel examples/tlm_platform DESTINATION ${data}/examples)
write_basic_package_version_file(wafersim-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/dependencies.cmake packaging/wafersim-config.cmake
              ${PROJECT_BINARY_DIR}/wafersim-config-version.cmake DESTINATION ${package})

# What `cmake --install` and CPack ship.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/dxkiln)
install(TARGETS dxkiln dxkiln_shared EXPORT dxkiln INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(TARGET dxkiln_static)
  install(TARGETS dxkiln_static EXPORT dxkiln INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endif()
# These have the names of DXC's, so a folder of their own keeps them from replacing those unasked.
set(dxc_folder ${CMAKE_INSTALL_LIBDIR}/dxkiln)
install(TARGETS dxkiln_libdxcompiler dxkiln_libdxil EXPORT dxkiln LIBRARY DESTINATION ${dxc_folder}
        RUNTIME DESTINATION ${dxc_folder} ARCHIVE DESTINATION ${dxc_folder})
install(DIRECTORY include/dxkiln TYPE INCLUDE)
install(DIRECTORY docs TYPE DOC FILES_MATCHING PATTERN *.md PATTERN *.svg)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(FILES docs/dxkiln.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(EXPORT dxkiln NAMESPACE dxkiln:: FILE dxkiln-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(dxkiln-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/dxkiln-config.cmake cmake/AddShaders.cmake ${PROJECT_BINARY_DIR}/dxkiln-config-version.cmake
        DESTINATION ${package_folder})

if(WIN32)
  set(CPACK_GENERATOR ZIP)
else()
  set(CPACK_GENERATOR TGZ DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The dxkiln project")
set(CPACK_PACKAGE_VENDOR "The dxkiln project")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36), libstdc++6 (>= 12)")
set(CPACK_STRIP_FILES ON)
include(CPack)

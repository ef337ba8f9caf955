# What `cmake --install` and CPack deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(data_folder ${CMAKE_INSTALL_DATADIR}/tessera)
set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/tessera)

install(TARGETS tessera EXPORT tessera)
install(DIRECTORY scenes examples DESTINATION ${data_folder} USE_SOURCE_PERMISSIONS PATTERN golden EXCLUDE)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(FILES NOTICE.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES packaging/Apache-2.0.txt DESTINATION ${CMAKE_INSTALL_DOCDIR}/packaging)

# Installs as FILE what the program prints for the further arguments. It runs at install time, so that the `tessera`
# target is all that has to be built.
function(install_printed file)
  cmake_path(GET file FILENAME name)
  cmake_path(GET file PARENT_PATH folder)
  set(printed ${PROJECT_BINARY_DIR}/${name}.printed)
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:tessera>]] ${ARGN} OUTPUT_FILE [[${printed}]]
                                COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${printed} DESTINATION ${folder} RENAME ${name})
  install(CODE "file(REMOVE [[${printed}]])")
endfunction()

install_printed(${data_folder}/scene.schema.json schema)
install_printed(${CMAKE_INSTALL_MANDIR}/man1/tessera.1 "manual man")
install_printed(${CMAKE_INSTALL_DATADIR}/bash-completion/completions/tessera "manual bash")
# Debian's zsh looks in the first under /usr/local, and in the second under /usr.
install_printed(${CMAKE_INSTALL_DATADIR}/zsh/site-functions/_tessera "manual zsh")
install_printed(${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions/_tessera "manual zsh")

write_basic_package_version_file(tesseraConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(EXPORT tessera NAMESPACE tessera:: FILE tesseraTargets.cmake DESTINATION ${package_folder})
install(FILES packaging/tesseraConfig.cmake packaging/tesseraDiscover.cmake
              ${PROJECT_BINARY_DIR}/tesseraConfigVersion.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "tessera maintainers" CACHE STRING "The Maintainer field of the Debian package")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Draws JSON scenes, models and fragment shaders with no display and no GPU,\nsweeps their fields, and compares the pictures with goldens.")
# dpkg-shlibdeps finds the libraries that are linked. Mesa's driver and assimp are loaded while the program runs.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
string(REGEX MATCH "^[0-9]+" assimp_major ${ASSIMP_VERSION})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl-mesa0, libgl1-mesa-dri, libassimp${assimp_major} (>= ${ASSIMP_VERSION}~)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
include(CPack)

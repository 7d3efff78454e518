# What `cmake --install` and CPack put in place.

set(packaging ${CMAKE_CURRENT_LIST_DIR})
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/posefield)

set_target_properties(posefield PROPERTIES EXPORT_NAME static)
set_target_properties(posefield_shared PROPERTIES EXPORT_NAME posefield)
install(TARGETS posefield posefield_shared posefield_runtime EXPORT posefield
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/posefield TYPE INCLUDE)
install(EXPORT posefield NAMESPACE posefield:: FILE posefield-config.cmake
        DESTINATION ${package_folder})

include(CMakePackageConfigHelpers)
# A program written for an earlier version still compiles.
write_basic_package_version_file(posefield-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/posefield-config-version.cmake DESTINATION ${package_folder})

# The .pc file finds the headers from its own place, so any --prefix works.
file(RELATIVE_PATH headers_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM needed_names PREPEND -l REGEX "^[^-]" OUTPUT_VARIABLE needed_flags)
list(JOIN needed_flags " " needed_flags)
configure_file(${packaging}/posefield.pc.in posefield.pc @ONLY)
configure_file(${packaging}/posefield-runtime.pc.in posefield-runtime.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/posefield.pc ${PROJECT_BINARY_DIR}/posefield-runtime.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET posefield-import)
  install(TARGETS posefield-import DESTINATION libexec/posefield)
  set_property(SOURCE src/formats/import.c APPEND PROPERTY COMPILE_DEFINITIONS
               PF_INSTALLED_IMPORTER="${CMAKE_INSTALL_PREFIX}/libexec/posefield/posefield-import")
endif()

# These are there once `./run web` has built them.
install(FILES ${PROJECT_BINARY_DIR}/web/page.html
              ${PROJECT_BINARY_DIR}/web/posefield-${PROJECT_VERSION}.tgz
        DESTINATION share/posefield/web OPTIONAL)
set_property(SOURCE src/formats/html/write.c APPEND PROPERTY COMPILE_DEFINITIONS
             PF_INSTALLED_PAGE="${CMAKE_INSTALL_PREFIX}/share/posefield/web/page.html")

if(WIN32)
  include(${packaging}/windows/windows.cmake)
  return()
endif()

if(POSEFIELD_EDITOR)
  set(data ${CMAKE_INSTALL_DATADIR})
  install(TARGETS posefield_program keyframe_program)
  install(DIRECTORY poses DESTINATION ${data}/posefield)
  install(DIRECTORY docs TYPE DOC)
  install(FILES README.md TYPE DOC)
  install(FILES ${packaging}/posefield.desktop DESTINATION ${data}/applications)
  install(FILES ${packaging}/posefield.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
  install(FILES ${packaging}/mime.xml DESTINATION ${data}/mime/packages RENAME posefield.xml)
  include(${packaging}/manuals.cmake)
  # `./run` builds only this target, and installing or packing may come straight after.
  add_dependencies(programs posefield_shared posefield_runtime)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Posefield maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Pins key poses to points in space, blends them with a ball, and records the performance.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# These are loaded or started at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1, libsndfile1, libsdl2-2.0-0, fonts-inter")
# Without OpenBLAS, LAPACKE brings the reference BLAS, which fits many keys far more slowly.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, zenity | kdialog, libopenblas0")
include(CPack)

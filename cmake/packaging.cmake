# The learning library for find_package(skewlab), and the Debian package.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/skewlab)
set(header_dir ${CMAKE_INSTALL_INCLUDEDIR}/skewlab)

target_compile_features(skewlab_math PUBLIC cxx_std_20)
install(TARGETS skewlab_math skewlab_learning EXPORT skewlab INCLUDES DESTINATION ${header_dir})
install(EXPORT skewlab NAMESPACE skewlab:: FILE skewlab-targets.cmake DESTINATION ${package_dir})
foreach(header common/math/discretise.h common/math/learned.h common/math/matrix.h
               common/math/problem.h common/math/riccati.h
               learner_node/learning/learner.h learner_node/learning/recording.h)
  get_filename_component(folder ${header} DIRECTORY)
  install(FILES ${header} DESTINATION ${header_dir}/${folder})
endforeach()
write_basic_package_version_file(skewlab-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/skewlab-config.cmake ${PROJECT_BINARY_DIR}/skewlab-config-version.cmake
        DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The skewlab maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libboost-dev, libeigen3-dev, libfmt-dev, liblapacke-dev, libopenblas-dev, pkg-config")
include(CPack)

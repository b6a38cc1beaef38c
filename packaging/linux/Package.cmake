# The files of a Linux desktop, and the .deb.
set(id org.stridescope.Stridescope)

function(install_compressed source name destination)
    configure_file(${source} ${name} @ONLY)
    # Without a time stamp, as Debian asks.
    find_program(GZIP gzip)
    if(GZIP)
        execute_process(COMMAND ${GZIP} -9nf ${CMAKE_CURRENT_BINARY_DIR}/${name})
        set(name ${name}.gz)
    endif()
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${destination})
endfunction()

string(TIMESTAMP packageDate "%a, %d %b %Y %H:%M:%S +0000" UTC)
string(TIMESTAMP packageDay "%Y-%m-%d" UTC)
set(CPACK_PACKAGE_CONTACT "Stridescope developers <nobody@stridescope.invalid>"
    CACHE STRING "Whoever hands the package out")

install_compressed(stridescope-cli.1 stridescope-cli.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_compressed(changelog changelog ${docs})
install(FILES completion.bash DESTINATION ${data}/bash-completion/completions RENAME stridescope-cli)
install(FILES completion.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _stridescope-cli)

if(STRIDESCOPE_GUI)
    install_compressed(stridescope.1 stridescope.1 ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES completion.bash DESTINATION ${data}/bash-completion/completions RENAME stridescope)
    install(FILES ${id}.desktop DESTINATION ${data}/applications)
    configure_file(${id}.metainfo.xml ${id}.metainfo.xml @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${id}.metainfo.xml DESTINATION ${data}/metainfo)
    install(FILES ../resources/stridescope.svg DESTINATION ${data}/icons/hicolor/scalable/apps
        RENAME ${id}.svg)
    # Plug-ins and fonts are loaded at run time, so no scan of the programs finds them.
    set(windowNeeds ", qt6-qpa-plugins, fonts-dejavu-core")
endif()

set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Stridescope runs verified OpenCL experiments on a GPU or CPU, plots them
live, and pictures the addresses behind each point. It has lessons, lab
reports, a kernel editor, and a command line for clusters.")
set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Another driver is no substitute: Mesa's offers no device until it is switched on.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd${windowNeeds}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-19, g++, make, libthrust-dev, libomp-19-dev, opencl-clhpp-headers, bubblewrap, libarchive-tools")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS openssh-client)

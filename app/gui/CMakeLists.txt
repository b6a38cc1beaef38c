add_executable(stridescope WIN32 MACOSX_BUNDLE main.cpp export_files.cpp)
target_link_libraries(stridescope PRIVATE stridescope_ui)
compile_by_folder(stridescope)
describe_program(stridescope Stridescope)

if(APPLE)
  set(icon ${PROJECT_SOURCE_DIR}/packaging/macos/stridescope.icns)
  target_sources(stridescope PRIVATE ${icon})
  set_source_files_properties(${icon} PROPERTIES MACOSX_PACKAGE_LOCATION Resources)
  set_target_properties(stridescope PROPERTIES
    MACOSX_BUNDLE_BUNDLE_NAME Stridescope
    MACOSX_BUNDLE_GUI_IDENTIFIER org.stridescope.Stridescope
    MACOSX_BUNDLE_ICON_FILE stridescope.icns
    MACOSX_BUNDLE_BUNDLE_VERSION ${PROJECT_VERSION}
    MACOSX_BUNDLE_SHORT_VERSION_STRING ${PROJECT_VERSION}
    LINK_DEPENDS $<TARGET_FILE:stridescope-cli>)
  # The window measures with the command line that lies beside it.
  add_custom_command(TARGET stridescope POST_BUILD COMMAND
    ${CMAKE_COMMAND} -E copy $<TARGET_FILE:stridescope-cli> $<TARGET_FILE_DIR:stridescope>)
endif()

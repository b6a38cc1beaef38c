# A library of its own, so that it cannot come to need more of Qt than this.
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(stridescope_state STATIC ${sources})
set_target_properties(stridescope_state PROPERTIES AUTOMOC ON)
target_link_libraries(stridescope_state PUBLIC stridescope_core Qt6::Core PRIVATE Qt6::Concurrent)
target_compile_definitions(stridescope_state PUBLIC QT_NO_KEYWORDS)
compile_by_folder(stridescope_state)
file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/lessons/*.json
    ${PROJECT_SOURCE_DIR}/resources/*.svg ${PROJECT_SOURCE_DIR}/resources/templates/*)
qt_add_resources(stridescope_state resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})

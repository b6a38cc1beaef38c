add_executable(stridescope main.cpp export_files.cpp)
target_link_libraries(stridescope PRIVATE stridescope_ui)

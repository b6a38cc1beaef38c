add_executable(stridescope main.cpp)
target_link_libraries(stridescope PRIVATE stridescope_ui)

add_executable(stridescope-nvcc main.cpp)
target_link_libraries(stridescope-nvcc PRIVATE stridescope_core)
# It starts for each command of a Makefile.
target_link_options(stridescope-nvcc PRIVATE LINKER:--as-needed)
add_dependencies(stridescope-nvcc stridescope_gpu)
add_dependencies(stridescope-cli stridescope-nvcc)
install(TARGETS stridescope-nvcc)

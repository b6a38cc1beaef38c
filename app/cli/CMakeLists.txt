file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(stridescope-cli ${sources})
target_link_libraries(stridescope-cli PRIVATE stridescope_core CLI11::CLI11)
compile_by_folder(stridescope-cli)
describe_program(stridescope-cli "Stridescope's command line")
if(MINGW)
  target_link_options(stridescope-cli PRIVATE -static)
endif()
# The parser is slow to optimise and runs once. At -O0 its copies of the standard library's inline
# functions would be the ones that the whole program calls.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)

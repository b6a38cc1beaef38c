cmake_minimum_required(VERSION 3.22)
project(Stridescope VERSION 2.0.0 LANGUAGES C CXX)

option(STRIDESCOPE_GUI "Build the window, which needs Qt 6" ON)
option(STRIDESCOPE_TESTS "Build the tests, which need Qt 6" ${STRIDESCOPE_GUI})
option(STRIDESCOPE_WERROR "Treat warnings as errors" OFF)
option(STRIDESCOPE_OWN_LOADER "Look for OpenCL at run time, and do not link its library" ${WIN32})

set(STRIDESCOPE_SANITIZE "" CACHE STRING "What to pass to -fsanitize")

if(STRIDESCOPE_QT)
  set(STRIDESCOPE_GUI ON)
endif()

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Program.cmake)
include(cmake/Unity.cmake)

add_subdirectory(kernels)
add_subdirectory(resources/exercises)
add_subdirectory(resources/gradescope)
add_subdirectory(resources/recordings)
add_subdirectory(runtime)
add_subdirectory(core)
add_subdirectory(app/cli)

# Whole programs need Linux's dynamic linker and GCC's libbacktrace, and cannot load a sanitiser.
include(CheckIncludeFileCXX)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT STRIDESCOPE_SANITIZE)
  check_include_file_cxx(backtrace.h STRIDESCOPE_PROGRAMS)
endif()
if(STRIDESCOPE_PROGRAMS OR WIN32)
  add_subdirectory(runtime/library)
  add_subdirectory(app/nvcc)
endif()
if(WIN32)
  add_subdirectory(runtime/windows)
endif()

if(STRIDESCOPE_GUI)
  find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Concurrent Svg)
  add_subdirectory(ui)
  add_subdirectory(app/gui)
endif()

add_subdirectory(packaging)

if(STRIDESCOPE_SANITIZE MATCHES fuzzer)
    add_executable(fuzz_readers tests/fuzz/fuzz_readers.cpp tests/fuzz/readers.cpp tests/fuzz/ptx_reader.cpp)
    target_link_libraries(fuzz_readers PRIVATE stridescope_core -fsanitize=fuzzer)
endif()

add_subdirectory(tests/simulator)
if(STRIDESCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

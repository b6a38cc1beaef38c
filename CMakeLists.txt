cmake_minimum_required(VERSION 3.22)
project(Stridescope VERSION 0.1.0 LANGUAGES CXX)

option(STRIDESCOPE_GUI "Build the window, which needs Qt 6" ON)
option(STRIDESCOPE_TESTS "Build the tests, which need Qt 6" ${STRIDESCOPE_GUI})
option(STRIDESCOPE_WERROR "Treat warnings as errors" OFF)

include(cmake/Toolchain.cmake)

find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(CLI11 2.1 REQUIRED)

add_subdirectory(kernels)
add_subdirectory(core)
add_subdirectory(app/cli)

if(STRIDESCOPE_GUI)
  find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg)
  add_subdirectory(ui)
  add_subdirectory(app/gui)
endif()

if(STRIDESCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

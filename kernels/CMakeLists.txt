file(GLOB sources CONFIGURE_DEPENDS *.cl)
add_custom_command(
  OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DOUT=embedded.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake
  DEPENDS ${sources} ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake
  VERBATIM)
add_library(stridescope_kernels STATIC embedded.cpp)
target_include_directories(stridescope_kernels PUBLIC ${PROJECT_SOURCE_DIR})

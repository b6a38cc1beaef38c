file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "opencl/loader.cpp$")
set(simulator ${sources})
list(FILTER simulator INCLUDE REGEX "core/(ptx|simulate|predict|watch)/[a-z_]+\\.cpp$")
list(REMOVE_ITEM sources ${simulator})

# Its results must be a GPU's to the last bit, and it is too slow to use unless it is optimised.
add_library(stridescope_simulator OBJECT ${simulator})
target_include_directories(stridescope_simulator PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(stridescope_simulator PRIVATE fmt::fmt)
target_compile_options(stridescope_simulator PRIVATE -O2 -ftree-vectorize -ffp-contract=off -fno-math-errno -fno-trapping-math)
# Unrolling a warp's four vectors, and copying them whole, keeps them in registers.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag("-Werror -fpeel-loops -mmove-max=256 -mstore-max=256" STRIDESCOPE_WIDE_MOVES)
if(STRIDESCOPE_WIDE_MOVES)
  target_compile_options(stridescope_simulator PRIVATE -fpeel-loops -mmove-max=256 -mstore-max=256)
endif()
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC does not align the stack for AVX on Windows.
  target_compile_options(stridescope_simulator PRIVATE -Wa,-muse-unaligned-vector-move)
endif()
target_precompile_headers(stridescope_simulator PRIVATE
  <algorithm> <cmath> <deque> <functional> <map> <memory> <mutex> <optional> <set> <span> <unordered_map> <variant>)

add_library(stridescope_core STATIC ${sources} $<TARGET_OBJECTS:stridescope_simulator>)
target_include_directories(stridescope_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(stridescope_core
  PUBLIC fmt::fmt stridescope_opencl_headers Threads::Threads
  PRIVATE stridescope_kernels stridescope_exercises stridescope_gradescope stridescope_recordings stridescope_runtime Boost::headers
    nlohmann_json::nlohmann_json "$<IF:$<PLATFORM_ID:Windows>,ws2_32,ICU::i18n;ICU::uc;ICU::data>"
    ${CMAKE_DL_LIBS})

# It is built everywhere, so that the tests can try it.
add_library(stridescope_loader OBJECT opencl/loader.cpp)
target_include_directories(stridescope_loader PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(stridescope_loader PRIVATE stridescope_opencl_headers Boost::headers)
set_target_properties(stridescope_loader PROPERTIES CXX_VISIBILITY_PRESET hidden)
if(STRIDESCOPE_OWN_LOADER)
  target_sources(stridescope_core PRIVATE $<TARGET_OBJECTS:stridescope_loader>)
else()
  target_link_libraries(stridescope_core PUBLIC OpenCL::OpenCL)
endif()

if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12.3)
  set_source_files_properties(system/system_windows.cpp PROPERTIES COMPILE_DEFINITIONS STRIDESCOPE_WRAPS_MBRTOWC)
  target_link_options(stridescope_core INTERFACE -static-libstdc++ LINKER:--wrap=mbrtowc)
endif()
if(STRIDESCOPE_IS_PORTABLE)
  set_source_files_properties(execute/remote_start.cpp PROPERTIES COMPILE_DEFINITIONS STRIDESCOPE_IS_PORTABLE)
endif()
set_source_files_properties(model/record.cpp PROPERTIES
  COMPILE_DEFINITIONS STRIDESCOPE_VERSION="${PROJECT_VERSION}")
compile_by_folder(stridescope_core)
# The experiments all name their parts alike, and the system's headers define macros of common names.
file(GLOB_RECURSE apart experiments/*.cpp system/*.cpp)
list(FILTER apart EXCLUDE REGEX experiments/file/)
set_source_files_properties(${apart} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(system/process.cpp system/system_windows.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_precompile_headers(stridescope_core PRIVATE
  <CL/opencl.hpp> <fmt/format.h> <algorithm> <filesystem> <functional> <map> <optional> <set>
  <span> <stop_token> <variant>)

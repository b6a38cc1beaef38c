# What a user's program on Windows is linked with, beside the runtime library.
add_library(stridescope_start STATIC clocks.c mappings.c posix.c random.c start.c texts.c)
target_include_directories(stridescope_start SYSTEM PUBLIC include)
# Users link it with msvcrt.dll, whichever C library has built it.
target_compile_definitions(stridescope_start PRIVATE __USE_MINGW_ANSI_STDIO=1)
set_target_properties(stridescope_start PROPERTIES COMPILE_OPTIONS "-Wall;-fno-builtin")

# The manifest lets it use paths in any language.
file(CONFIGURE OUTPUT manifest.rc CONTENT "1 24 \"${PROJECT_SOURCE_DIR}/packaging/windows/program.manifest\"\n")
add_library(stridescope_manifest OBJECT ${CMAKE_CURRENT_BINARY_DIR}/manifest.rc)

# The stack is as large as on Linux. With high entropy, the heap would lie at the addresses of the GPU's arrays.
set(STRIDESCOPE_PROGRAM_LINK -Wl,--stack=8388608,--disable-high-entropy-va)
set(STRIDESCOPE_PROGRAM_LINK ${STRIDESCOPE_PROGRAM_LINK} PARENT_SCOPE)
target_link_libraries(stridescope_start INTERFACE stridescope_gpu -static ${STRIDESCOPE_PROGRAM_LINK})

add_executable(stridescope_forward forward.c)
set_target_properties(stridescope_forward PROPERTIES COMPILE_OPTIONS -Wall LINK_OPTIONS -s)

# A program of host code, for tests/test_wine.sh.
set(data ${PROJECT_SOURCE_DIR}/tests/data)
add_executable(check_host EXCLUDE_FROM_ALL ${data}/host/faults.cpp ${data}/programs/linux-habits/library.c)
target_include_directories(check_host SYSTEM PRIVATE ../include)
set_target_properties(check_host PROPERTIES COMPILE_OPTIONS "-O1;-gdwarf-4;-UNDEBUG")
target_link_libraries(check_host PRIVATE stridescope_start stridescope_manifest)

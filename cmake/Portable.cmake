# The toolchain of the preset "portable": a new compiler with an old C library, from conda-forge.
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH source)
set(environment ${source}/.conda/portable)
execute_process(COMMAND ${source}/packaging/conda-environment portable COMMAND_ERROR_IS_FATAL ANY)

set(CMAKE_C_COMPILER ${environment}/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${environment}/bin/x86_64-conda-linux-gnu-g++)
set(CMAKE_PREFIX_PATH ${environment})
set(CMAKE_SKIP_RPATH ON)
set(ICU_I18N_LIBRARY_RELEASE ${environment}/lib/libicui18n.a CACHE FILEPATH "")
set(ICU_UC_LIBRARY_RELEASE ${environment}/lib/libicuuc.a CACHE FILEPATH "")
set(ICU_DATA_LIBRARY_RELEASE ${environment}/lib/libicudata.a CACHE FILEPATH "")
# Hidden, so that a driver never gets our copy of the C++ library in place of its own.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static-libstdc++ -static-libgcc -s -Wl,--exclude-libs,ALL,--as-needed")

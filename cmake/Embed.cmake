# embed_texts(TARGET FUNCTION ENDING [PATTERN]) makes a library of the files in and below the current folder
# that have this ending. FUNCTION, which embedded.h declares, gives the text of one by its name.
# Files that match the pattern are in it too, and keep their endings.
function(embed_texts target function ending)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.${ending} ${ARGN})
  add_custom_command(
    OUTPUT embedded.cpp
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DFUNCTION=${function}
            -DENDING=${ending} -DMORE=${ARGN} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${sources} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  add_library(${target} STATIC embedded.cpp)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Wno-overlength-strings>)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE sources RELATIVE ${FOLDER} ${FOLDER}/*.${ENDING})
  if(MORE)
    file(GLOB_RECURSE others RELATIVE ${FOLDER} ${FOLDER}/${MORE})
    list(APPEND sources ${others})
  endif()
  file(WRITE embedded.cpp "#include \"${FOLDER}/embedded.h\"\nusing namespace std::literals;\n"
    "std::string_view stridescope::${FUNCTION}([[maybe_unused]] std::string_view name) {\n")
  foreach(source IN LISTS sources)
    string(REGEX REPLACE "[.]${ENDING}$" "" name ${source})
    file(READ ${FOLDER}/${source} text)
    file(APPEND embedded.cpp "if (name == \"${name}\") return R\"embedded(${text})embedded\"sv;\n")
  endforeach()
  file(APPEND embedded.cpp "return {};\n}\n")
endif()

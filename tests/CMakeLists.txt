find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_program(OCLGRIND oclgrind)

# Apart from the programs, so that build/bin holds the product alone.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_AUTOMOC ON)
add_compile_options($<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)

add_library(test_support STATIC support/support.cpp support/rig.cpp)
target_link_libraries(test_support PUBLIC stridescope_core Qt6::Test)
target_compile_definitions(test_support PUBLIC QT_NO_KEYWORDS
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BIN_DIR="${PROJECT_BINARY_DIR}/bin")
add_dependencies(test_support stridescope-cli stridescope)

# The tests run on PoCL whatever else is installed, share its kernel cache, and touch nothing of
# the user's.
set(vendors ${CMAKE_CURRENT_BINARY_DIR}/vendors)
file(GLOB pocl /etc/OpenCL/vendors/*pocl*.icd)
file(MAKE_DIRECTORY ${vendors} ${vendors}-none)
set(environment QT_QPA_PLATFORM=offscreen POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/pocl-cache
  QTEST_FUNCTION_TIMEOUT=900000)
if(pocl)
  file(COPY ${pocl} DESTINATION ${vendors} FOLLOW_SYMLINK_CHAIN)
  list(APPEND environment OCL_ICD_VENDORS=${vendors})
endif()

function(register name)
  cmake_parse_arguments(ARG "" "" "COMMAND;ENVIRONMENT" ${ARGN})
  add_test(NAME ${name} COMMAND ${ARG_COMMAND})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment};${ARG_ENVIRONMENT}" TIMEOUT 1200)
endfunction()

function(add_qt_test name)
  cmake_parse_arguments(ARG "WIDGETS" "" "ENVIRONMENT" ${ARGN})
  add_executable(test_${name} test_${name}.cpp)
  target_link_libraries(test_${name} PRIVATE test_support $<$<BOOL:${ARG_WIDGETS}>:stridescope_ui>)
  register(${name} COMMAND test_${name} ENVIRONMENT ${ARG_ENVIRONMENT})
endfunction()

add_qt_test(shapes)
add_qt_test(catalogue)
add_qt_test(values)
add_qt_test(planner)
add_qt_test(sampler)
add_qt_test(files)
add_qt_test(stride)
add_qt_test(streams)
add_qt_test(patterns)
add_qt_test(hierarchy)
add_qt_test(devices ENVIRONMENT "POCL_DEVICES=pthread pthread")
add_qt_test(cli)
add_qt_test(plot WIDGETS)
add_qt_test(window WIDGETS ENVIRONMENT "POCL_DEVICES=pthread pthread")
add_qt_test(no_driver WIDGETS ENVIRONMENT OCL_ICD_VENDORS=${vendors}-none)

add_library(failing_device MODULE support/failing_device.cpp)
target_link_libraries(failing_device PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_compile_definitions(test_devices PRIVATE FAILING_DEVICE="$<TARGET_FILE:failing_device>")
add_dependencies(test_devices failing_device)

# Oclgrind exits with 0 whatever it finds, so its words decide. The second test shows that they can.
set(complaints "Invalid (read|write)|data race|divergence|OCLGRIND FATAL")
set(oclgrind ${OCLGRIND} --data-races --max-errors 5 )
register(oclgrind COMMAND ${oclgrind} $<TARGET_FILE:test_catalogue> verifiesAndCatchesCorruption
  ENVIRONMENT LC_ALL=C)
register(oclgrind_shapes COMMAND ${oclgrind} $<TARGET_FILE:test_shapes> small ENVIRONMENT LC_ALL=C)
set_tests_properties(oclgrind oclgrind_shapes PROPERTIES FAIL_REGULAR_EXPRESSION ${complaints})
register(oclgrind_sees_faults COMMAND ${oclgrind} $<TARGET_FILE:test_catalogue> overrunsABuffer
  ENVIRONMENT LC_ALL=C)
set_tests_properties(oclgrind_sees_faults PROPERTIES PASS_REGULAR_EXPRESSION ${complaints})

add_executable(bench_window benchmarks/bench_window.cpp)
target_link_libraries(bench_window PRIVATE test_support stridescope_ui)

# The tests that run under Oclgrind, which gives a second opinion on the built-in kernels.
find_program(OCLGRIND oclgrind)
find_path(OCLGRIND_INCLUDE_DIR oclgrind/Plugin.h)
if(NOT OCLGRIND OR NOT OCLGRIND_INCLUDE_DIR)
    message(WARNING "Oclgrind was not found, so the tests that need it are left out.")
    return()
endif()

# Oclgrind exits with 0 whatever it finds, so its words decide. The third test shows that they can.
set(complaints "Invalid (read|write)|data race|divergence detected|OCLGRIND FATAL")
set(oclgrind ${OCLGRIND} --data-races --max-errors 5)
register(oclgrind COMMAND ${oclgrind} ${tests} catalogue verifiesAndCatchesCorruption
    ENVIRONMENT LC_ALL=C)
register(oclgrind_shapes COMMAND ${oclgrind} ${tests} shapes small ENVIRONMENT LC_ALL=C)
set_tests_properties(oclgrind oclgrind_shapes PROPERTIES FAIL_REGULAR_EXPRESSION ${complaints})
# The longest start first, so that none is left to run alone at the end.
set_tests_properties(shapes oclgrind_shapes oclgrind PROPERTIES COST 100)
register(oclgrind_sees_faults COMMAND ${oclgrind} ${tests} catalogue overrunsABuffer
    ENVIRONMENT LC_ALL=C)
set_tests_properties(oclgrind_sees_faults PROPERTIES PASS_REGULAR_EXPRESSION ${complaints})

# Unoptimised, a kernel makes its accesses in the order in which they are written.
add_library(access_log MODULE support/access_log.cpp)
target_compile_options(access_log PRIVATE -fno-rtti -fno-sanitize=all)
target_sources(run_tests PRIVATE test_addresses.cpp)
register(addresses COMMAND ${OCLGRIND} --plugins $<TARGET_FILE:access_log>
    --build-options -cl-opt-disable ${tests} addresses ENVIRONMENT LC_ALL=C)

find_package(GTest QUIET)
find_package(rapidcheck QUIET)
if(NOT GTest_FOUND OR NOT rapidcheck_FOUND)
  message(STATUS "The tests need GoogleTest and RapidCheck, so they are not built")
  return()
endif()
include(GoogleTest)

# Adds the program tests/NAME_tests, built from the sources that follow.
function(nearglow_tests name)
  add_executable(${name}_tests)
  nearglow_sources(${name}_tests ${ARGN})
  # Optimising the tests' own code takes far longer than it saves.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_link_libraries(${name}_tests PRIVATE nearglow_core GTest::gmock GTest::gtest_main rapidcheck)
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 600 ENVIRONMENT XDG_STATE_HOME=${PROJECT_BINARY_DIR}/tests/state
                                  ENVIRONMENT_MODIFICATION XDG_CACHE_HOME=set:${PROJECT_BINARY_DIR}/tests/cache)
endfunction()

# Adds a test that runs FILE with the first Python that has the MODULES, which have commas between them.
function(nearglow_pytest name file modules)
  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/api/pytest ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set(environment NEARGLOW_TEST_MODULES=${modules} NEARGLOW_LIBRARY=$<TARGET_FILE:nearglow_api>
                  NEARGLOW_C_EXAMPLE=$<TARGET_FILE:ring> XDG_STATE_HOME=${PROJECT_BINARY_DIR}/tests/state)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()

# Adds fuzzer.cpp as the program fuzz_NAME, beside the readers' fuzzers. The other arguments are its libraries. Its
# source is compiled in every build, so that it cannot fall behind them.
function(nearglow_fuzzer name)
  add_library(nearglow_${name}_fuzzing OBJECT)
  nearglow_sources(nearglow_${name}_fuzzing fuzzer.cpp)
  target_link_libraries(nearglow_${name}_fuzzing PUBLIC ${ARGN})
  if(NEARGLOW_FUZZ)
    add_executable(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE nearglow_${name}_fuzzing)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fuzz)
    add_dependencies(fuzzers fuzz_${name})
  endif()
endfunction()

add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(engine)
add_subdirectory(workspace)
add_subdirectory(app)
add_subdirectory(api)
add_subdirectory(compatibility)
add_subdirectory(io)
add_subdirectory(interchange)
add_subdirectory(fuzz)
add_subdirectory(hdf5)
add_subdirectory(remote)
add_subdirectory(mpi)
add_subdirectory(model)
add_subdirectory(setup)

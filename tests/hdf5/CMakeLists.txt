if(NOT NEARGLOW_HAS_HDF5)
  return()
endif()

foreach(part anndata arrays faults snapshot)
  add_test(NAME Hdf5.${part} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${part}_test.py)
  set_tests_properties(Hdf5.${part} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
                       "NEARGLOW_PROGRAM=$<TARGET_FILE:nearglow>")
endforeach()

# Compiled in every build, so that it cannot fall behind the reader.
add_library(nearglow_hdf5_fuzzing OBJECT)
nearglow_sources(nearglow_hdf5_fuzzing fuzzer.cpp)
target_link_libraries(nearglow_hdf5_fuzzing PUBLIC nearglow_io nearglow_hdf5)
if(NEARGLOW_FUZZ)
  add_executable(fuzz_hdf5)
  target_link_libraries(fuzz_hdf5 PRIVATE nearglow_hdf5_fuzzing)
  target_link_options(fuzz_hdf5 PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz_hdf5 PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fuzz)
  add_dependencies(fuzzers fuzz_hdf5)
endif()

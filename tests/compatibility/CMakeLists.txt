set(nvcc "")
if(NEARGLOW_HAS_CUDA)
  set(nvcc ${CMAKE_CUDA_COMPILER})
endif()
set(environment
    "NEARGLOW_CC=${CMAKE_C_COMPILER}" "NEARGLOW_NVCC=${nvcc}" "XDG_STATE_HOME=${PROJECT_BINARY_DIR}/tests/state"
    "NEARGLOW_SANITIZERS=$<$<BOOL:${NEARGLOW_SANITIZE}>:-fsanitize=address$<COMMA>undefined>")
if(CMAKE_CUDA_HOST_COMPILER)
  list(APPEND environment "NVCC_PREPEND_FLAGS=-ccbin=${CMAKE_CUDA_HOST_COMPILER}")
endif()

# Whatever may be unable to run is a test of its own, so that CTest reports the skip.
function(nearglow_compatibility_test name)
  add_test(NAME Compatibility.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${PROJECT_BINARY_DIR} ${ARGN})
  set_tests_properties(Compatibility.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()

nearglow_compatibility_test(v0_1.commands v0_1/commands_test.py -k "not Parquet")
nearglow_compatibility_test(v0_1.parquet v0_1/commands_test.py -k Parquet)
nearglow_compatibility_test(v0_1.window v0_1/window_test.py)
nearglow_compatibility_test(sessions sessions/sessions_test.py)
nearglow_compatibility_test(v0_1.argmin v0_1/argmin_test.py)
foreach(language c99 python csharp)
  nearglow_compatibility_test(v0_1.${language}.search v0_1/library_test.py -k "${language} and searching")
  nearglow_compatibility_test(v0_1.${language}.view v0_1/library_test.py -k "${language} and viewing")
endforeach()

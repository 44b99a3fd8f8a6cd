foreach(format ply parquet)
  add_test(NAME Interchange.${format} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${format}_test.py)
  set_tests_properties(Interchange.${format} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
                       "NEARGLOW_PROGRAM=$<TARGET_FILE:nearglow>")
endforeach()
if(NOT NEARGLOW_HAS_ARROW)
  set_tests_properties(Interchange.parquet PROPERTIES DISABLED ON)
endif()

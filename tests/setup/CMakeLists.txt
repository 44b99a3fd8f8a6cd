# Each function of the script whose name starts with a capital is a test.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS check)
file(STRINGS check functions REGEX "^[A-Z][A-Za-z]+\\(\\)")
string(REGEX MATCHALL "[A-Za-z]+" names "${functions}")
foreach(name IN LISTS names)
  add_test(NAME Setup.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${name})
  set_tests_properties(Setup.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()

if(NEARGLOW_HAS_CUDA)
  # The test defines CUDA's functions itself, so it takes only the toolkit's headers.
  nearglow_tests(setup SEPARATE device_test.cpp ${PROJECT_SOURCE_DIR}/cuda/check.cpp ${PROJECT_SOURCE_DIR}/cuda/device.cpp)
  target_include_directories(setup_tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()

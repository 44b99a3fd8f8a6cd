nearglow_tests(api c_test.cpp)
target_link_libraries(api_tests PRIVATE nearglow::nearglow nearglow_test_support)

add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples)
target_compile_options(ring PRIVATE -Wall -Wextra -Wpedantic -Wconversion $<$<BOOL:${NEARGLOW_WERROR}>:-Werror>)
target_link_options(ring PRIVATE $<TARGET_PROPERTY:nearglow_settings,INTERFACE_LINK_OPTIONS>)

# Python and Mono are not built with the sanitizers, and cannot load a library that is.
if(NOT NEARGLOW_SANITIZE)
  foreach(part search index viewer contexts wayland examples)
    add_test(NAME Languages.${part} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/pytest ${part}_test.py)
    set_tests_properties(Languages.${part} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
                         "NEARGLOW_LIBRARY=$<TARGET_FILE:nearglow_api>;NEARGLOW_C_EXAMPLE=$<TARGET_FILE:ring>")
  endforeach()
endif()

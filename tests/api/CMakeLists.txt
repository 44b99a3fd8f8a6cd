nearglow_tests(api c_test.cpp)
target_link_libraries(api_tests PRIVATE nearglow::nearglow nearglow_test_support)

add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples)
target_compile_options(ring PRIVATE -Wall -Wextra -Wpedantic -Wconversion $<$<BOOL:${NEARGLOW_WERROR}>:-Werror>)
target_link_options(ring PRIVATE $<TARGET_PROPERTY:nearglow_settings,INTERFACE_LINK_OPTIONS>)

# Python and Mono are not built with the sanitizers, and cannot load a library that is.
if(NOT NEARGLOW_SANITIZE)
  foreach(part search index viewer live tables contexts wayland examples)
    nearglow_pytest(Languages.${part} ${part}_test.py "")
  endforeach()
  nearglow_pytest(Languages.tables_of_peers tables_test.py anndata,polars,pyarrow)
endif()

add_library(nearglow_api SHARED)
nearglow_sources(nearglow_api FOLDERS .)
add_library(nearglow::nearglow ALIAS nearglow_api)
target_compile_definitions(nearglow_api PRIVATE NEARGLOW_VERSION="${PROJECT_VERSION}")
target_include_directories(nearglow_api INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(nearglow_api PRIVATE nearglow_hosted)
target_link_options(nearglow_api PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                                         LINKER:-z,nodelete) # Never unload: worker threads outlive calls.
set_target_properties(nearglow_api PROPERTIES OUTPUT_NAME nearglow EXPORT_NAME nearglow SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

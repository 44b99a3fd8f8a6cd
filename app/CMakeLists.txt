find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS EGL)
find_package(PNG REQUIRED)
pkg_check_modules(fontconfig REQUIRED IMPORTED_TARGET fontconfig)
include(${PROJECT_SOURCE_DIR}/cmake/window.cmake)

nearglow_library(workspace FOLDERS workspace workspace/time)
target_link_libraries(nearglow_workspace PUBLIC nearglow_assets nearglow_cpu nearglow_cuda nlohmann_json::nlohmann_json)
set(io $<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>,nearglow_io_plain,nearglow_io>)
target_link_libraries(nearglow_workspace INTERFACE $<LINK_ONLY:${io}>)

nearglow_library(render FOLDERS render render/gl render/imgui render/overlay)
target_link_libraries(nearglow_render PUBLIC nearglow_workspace nearglow_glad nearglow_imgui
                      PRIVATE OpenGL::EGL PkgConfig::fontconfig PkgConfig::utf8proc PNG::PNG ${CMAKE_DL_LIBS})

nearglow_library(ui FOLDERS ui ui/panel ui/panel/sections)
target_link_libraries(nearglow_ui PUBLIC nearglow_render)

# The shared library takes terminal.cpp alone, and only flags.cpp includes CLI11.
nearglow_library(cli cli/events.cpp cli/options.cpp FOLDERS cli/commands cli/flags SEPARATE cli/terminal.cpp cli/flags/flags.cpp)
target_compile_definitions(nearglow_cli PRIVATE NEARGLOW_VERSION="${PROJECT_VERSION}")
target_link_libraries(nearglow_cli PUBLIC nearglow_ui PRIVATE CLI11::CLI11 PkgConfig::utf8proc)

add_executable(nearglow)
nearglow_sources(nearglow SEPARATE cli/main.cpp)
target_link_libraries(nearglow PRIVATE nearglow_cli)
set_target_properties(nearglow PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

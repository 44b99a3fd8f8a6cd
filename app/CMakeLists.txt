find_package(Boost 1.74 REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS EGL)
find_package(PNG REQUIRED)
pkg_check_modules(fontconfig REQUIRED IMPORTED_TARGET fontconfig)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg)
include(${PROJECT_SOURCE_DIR}/cmake/window.cmake)

nearglow_library(workspace FOLDERS workspace workspace/sharded workspace/time)
target_link_libraries(nearglow_workspace PUBLIC nearglow_assets nearglow_cpu nearglow_cuda nlohmann_json::nlohmann_json)
set(io $<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>,nearglow_io_plain,nearglow_io>)
target_link_libraries(nearglow_workspace INTERFACE $<LINK_ONLY:${io}>)

nearglow_library(render FOLDERS render render/gl render/imgui render/overlay)
target_link_libraries(nearglow_render PUBLIC nearglow_workspace nearglow_glad nearglow_imgui
                      PRIVATE OpenGL::EGL PkgConfig::fontconfig PkgConfig::utf8proc PNG::PNG ${CMAKE_DL_LIBS})

nearglow_library(ui FOLDERS ui ui/panel ui/panel/sections)
target_link_libraries(nearglow_ui PUBLIC nearglow_render)

# What reads a stranger's bytes is a library of its own, which the fuzzer links.
nearglow_library(protocol remote/access.cpp remote/protocol.cpp)
target_link_libraries(nearglow_protocol PUBLIC nearglow_dataset nlohmann_json::nlohmann_json)
nearglow_library(remote remote/downloads.cpp remote/flow_control.cpp remote/frame_encoder.cpp remote/page.cpp
                        remote/remote_display.cpp SEPARATE remote/server.cpp)
target_link_libraries(nearglow_remote PUBLIC nearglow_protocol nearglow_render
                                      PRIVATE Boost::headers PkgConfig::turbojpeg TBB::tbb)
# Its time goes to the kernel, and optimising Beast fully would double the time to compile it.
set_source_files_properties(remote/server.cpp PROPERTIES COMPILE_OPTIONS -Og)

# Only flags.cpp includes CLI11.
nearglow_library(cli cli/events.cpp cli/options.cpp cli/program.cpp cli/terminal.cpp
                     FOLDERS cli/commands cli/flags SEPARATE cli/flags/flags.cpp)
target_compile_definitions(nearglow_cli PRIVATE NEARGLOW_VERSION="${PROJECT_VERSION}")
target_link_libraries(nearglow_cli PUBLIC nearglow_remote nearglow_ui PRIVATE CLI11::CLI11 PkgConfig::utf8proc)

nearglow_library(hosted FOLDERS hosted)
target_link_libraries(nearglow_hosted PUBLIC nearglow_cli)

add_executable(nearglow)
nearglow_sources(nearglow SEPARATE main.cpp)
target_link_libraries(nearglow PRIVATE nearglow_hosted)
set_target_properties(nearglow PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

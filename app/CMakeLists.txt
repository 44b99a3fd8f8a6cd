find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS EGL)
find_package(PNG REQUIRED)
pkg_check_modules(fontconfig REQUIRED IMPORTED_TARGET fontconfig)
include(${PROJECT_SOURCE_DIR}/cmake/window.cmake)

find_file(NEARGLOW_FONT NAMES Inter-Regular.otf Inter-Regular.ttf DejaVuSans.ttf PATHS /usr/share/fonts
          PATH_SUFFIXES opentype/inter truetype/inter rsms-inter-fonts truetype/dejavu dejavu-sans-fonts TTF
          DOC "The font to build into the program")
file(GLOB_RECURSE assets CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/shaders/*
     ${PROJECT_SOURCE_DIR}/assets/*.png ${PROJECT_SOURCE_DIR}/assets/*.txt)
list(TRANSFORM assets PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE asset_paths)
add_custom_command(OUTPUT assets.cpp
                   COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${assets}" -DOUTPUT=assets.cpp
                           -DFONT=${NEARGLOW_FONT}
                           -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
                   DEPENDS ${asset_paths} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
                   COMMENT "Embedding the shaders and assets" VERBATIM)

nearglow_library(app
  cli/events.cpp cli/options.cpp cli/progress_line.cpp cli/terminal.cpp
  FOLDERS cli/commands cli/flags render render/gl render/imgui render/overlay ui ui/panel ui/panel/sections workspace
  SEPARATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp cli/flags/flags.cpp)
target_compile_definitions(nearglow_app PRIVATE NEARGLOW_VERSION="${PROJECT_VERSION}")
# Whatever links it also links nearglow_io or nearglow_io_plain.
target_link_libraries(nearglow_app
  PUBLIC nearglow_core nearglow_cpu nearglow_cuda nearglow_glad nlohmann_json::nlohmann_json
  PRIVATE CLI11::CLI11 FastFloat::fast_float OpenGL::EGL PkgConfig::fontconfig PkgConfig::utf8proc PNG::PNG
          nearglow_window_libraries ${CMAKE_DL_LIBS})

add_executable(nearglow)
nearglow_sources(nearglow SEPARATE cli/main.cpp)
target_link_libraries(nearglow PRIVATE nearglow_app nearglow_io)
set_target_properties(nearglow PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

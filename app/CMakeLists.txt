find_package(CLI11 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS EGL)
find_package(PkgConfig REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(fontconfig REQUIRED IMPORTED_TARGET fontconfig)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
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
  ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp
  application.cpp color_map.cpp command_line.cpp describe.cpp engines.cpp events.cpp gestures.cpp image.cpp
  input.cpp json.cpp loading.cpp news.cpp options.cpp pacer.cpp painter.cpp progress_line.cpp stance.cpp subject.cpp
  terminal.cpp ticks.cpp viewer.cpp viewer_state.cpp window.cpp workbench.cpp
  columns/categories.cpp columns/coloring.cpp columns/condition.cpp columns/filter.cpp columns/needle.cpp
  columns/records.cpp columns/summary.cpp columns/tokens.cpp
  commands/doctor.cpp commands/export.cpp commands/info.cpp commands/open.cpp commands/query.cpp commands/render.cpp
  commands/view.cpp
  flags/flags.cpp flags/picture.cpp flags/source.cpp
  gl/engine_buffer.cpp gl/glow_layer.cpp gl/objects.cpp gl/offscreen.cpp gl/point_layer.cpp gl/program.cpp
  inquiry/asked.cpp inquiry/inquiry.cpp inquiry/palette.cpp inquiry/questions.cpp inquiry/selection.cpp
  inquiry/tasks.cpp
  overlay/axes.cpp overlay/legend.cpp overlay/markers.cpp overlay/overlay.cpp overlay/pen.cpp overlay/tooltip.cpp
  panel/file_browser.cpp panel/fonts.cpp panel/help.cpp panel/imgui_host.cpp panel/panel.cpp panel/theme.cpp
  panel/widgets.cpp
  panel/sections/color.cpp panel/sections/engine.cpp panel/sections/points.cpp panel/sections/rows.cpp
  panel/sections/scene.cpp panel/sections/view.cpp)
target_compile_definitions(nearglow_app PRIVATE NEARGLOW_VERSION="${PROJECT_VERSION}")
# Whatever links it also links nearglow_io or nearglow_io_plain.
target_link_libraries(nearglow_app
  PUBLIC nearglow_core nearglow_cpu nearglow_cuda nearglow_glad nlohmann_json::nlohmann_json
  PRIVATE CLI11::CLI11 FastFloat::fast_float OpenGL::EGL PkgConfig::fontconfig PkgConfig::utf8proc PNG::PNG
          nearglow_window_libraries ${CMAKE_DL_LIBS})

add_executable(nearglow main.cpp)
nearglow_configure(nearglow)
target_link_libraries(nearglow PRIVATE nearglow_app nearglow_io)
set_target_properties(nearglow PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

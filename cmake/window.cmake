# Defines nearglow_imgui: Dear ImGui with its OpenGL 3 back end, and GLFW.

set(NEARGLOW_IMGUI_PREFIX "" CACHE PATH "A prefix with Dear ImGui and GLFW to use in place of the system's")

add_library(nearglow_imgui INTERFACE)
if(NEARGLOW_IMGUI_PREFIX)
  set(imgui_INCLUDE_DIRS ${NEARGLOW_IMGUI_PREFIX}/include)
  foreach(name imgui glfw)
    find_library(${name}_file ${name} PATHS ${NEARGLOW_IMGUI_PREFIX}/lib NO_DEFAULT_PATH NO_CACHE REQUIRED)
    # As in formats.cmake, a link keeps CMake from warning that the prefix's libraries hide the system's.
    cmake_path(GET ${name}_file FILENAME file_name)
    file(CREATE_LINK ${${name}_file} ${CMAKE_CURRENT_BINARY_DIR}/${file_name} SYMBOLIC)
    target_link_libraries(nearglow_imgui INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/${file_name})
  endforeach()
  target_link_options(nearglow_imgui INTERFACE LINKER:-rpath,${NEARGLOW_IMGUI_PREFIX}/lib)
else()
  find_package(glfw3 3.3 REQUIRED)
  pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
  target_link_libraries(nearglow_imgui INTERFACE PkgConfig::imgui glfw)
endif()
find_path(imgui_backends imgui_impl_opengl3.h HINTS ${imgui_INCLUDE_DIRS} PATH_SUFFIXES backends NO_CACHE REQUIRED)
target_include_directories(nearglow_imgui SYSTEM INTERFACE ${imgui_INCLUDE_DIRS} ${imgui_backends})

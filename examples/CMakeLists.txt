# A standalone project that builds against an installed nearglow.
cmake_minimum_required(VERSION 3.22)
project(ring LANGUAGES C)

if(NOT TARGET nearglow::nearglow)
  find_package(nearglow 0.1 REQUIRED)
endif()
add_executable(ring ring.c)
set_target_properties(ring PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(ring PRIVATE nearglow::nearglow m)

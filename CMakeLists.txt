cmake_minimum_required(VERSION 3.22)
project(nearglow VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A viewer for point sets that lights the point nearest the cursor")

option(NEARGLOW_CUDA "Build the CUDA engine if there is a CUDA Toolkit" ON)
option(NEARGLOW_TESTS "Build the tests and benchmarks if their libraries are installed" ON)
option(NEARGLOW_WERROR "Treat compiler warnings as errors" OFF)
option(NEARGLOW_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(cmake/cuda.cmake)
include(cmake/glad.cmake)
include(cmake/targets.cmake)

find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(TBB REQUIRED)

add_subdirectory(core)
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(io)
add_subdirectory(app)
add_subdirectory(api)
include(cmake/install.cmake)

if(NEARGLOW_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()

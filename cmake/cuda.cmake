# Enables CUDA if there is a toolkit, and sets NEARGLOW_HAS_CUDA.

set(NEARGLOW_HAS_CUDA OFF)
if(NOT NEARGLOW_CUDA)
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER)
  # NVIDIA's installers do not put nvcc on the PATH.
  find_program(NEARGLOW_NVCC NAMES $ENV{CUDACXX} nvcc PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda /opt/cuda
               PATH_SUFFIXES bin)
  set(nvcc_version "")
  if(NEARGLOW_NVCC)
    execute_process(COMMAND ${NEARGLOW_NVCC} --version OUTPUT_VARIABLE nvcc_version ERROR_QUIET)
  endif()
  if(NOT nvcc_version MATCHES "release ([0-9]+)" OR CMAKE_MATCH_1 LESS 12)
    unset(NEARGLOW_NVCC CACHE)
    message(NOTICE "No CUDA Toolkit 12 or later was found, so only the CPU engine is built. For the GPU engine, "
                   "install the toolkit from https://developer.nvidia.com/cuda-downloads and build again.")
    return()
  endif()
  set(CMAKE_CUDA_COMPILER ${NEARGLOW_NVCC} CACHE FILEPATH "The CUDA compiler")
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE cards RESULT_VARIABLE status ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known ERROR_QUIET)
  if(NOT status EQUAL 0 OR NOT cards)
    set(cards 9.0) # With no card to ask, the one that the kernels are tuned on.
  endif()
  # The driver compiles the PTX for any other card from Turing on.
  set(architectures 75-virtual)
  foreach(card IN LISTS cards)
    string(REPLACE "." "" card ${card})
    if(known MATCHES "sm_${card}\n")
      list(APPEND architectures ${card}-real)
    endif()
  endforeach()
  list(REMOVE_DUPLICATES architectures)
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "The GPUs to compile for")
endif()

# The static runtime lets the program start on a machine with no driver.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
set(NEARGLOW_HAS_CUDA ON)

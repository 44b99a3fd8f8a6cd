# Enables CUDA if the toolkit and a card can be used, and sets NEARGLOW_HAS_CUDA. If they cannot, it prints why, and
# gives the same words to cuda/absent.cpp. A refusal is never cached, so each configure tries again.

# Sets `nvcc` and `host_compiler`, and `why_no_cuda` unless they compile a trial. enable_language() cannot be asked
# instead, since it stops with an error. As there, the cache comes before the environment.
function(nearglow_try_toolkit)
  set(nvcc ${CMAKE_CUDA_COMPILER})
  if(NOT nvcc)
    # NVIDIA's installers do not put nvcc on the PATH.
    find_program(nvcc NAMES $ENV{CUDACXX} nvcc PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda /opt/cuda
                 PATH_SUFFIXES bin NO_CACHE)
  endif()
  set(host_compiler ${CMAKE_CUDA_HOST_COMPILER})
  if(NOT host_compiler)
    set(host_compiler $ENV{CUDAHOSTCXX})
  endif()
  set(nvcc ${nvcc} PARENT_SCOPE)
  set(host_compiler ${host_compiler} PARENT_SCOPE)
  set(why_no_cuda "" PARENT_SCOPE)

  set(advice "https://developer.nvidia.com/cuda-downloads and build again")
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE version ERROR_QUIET)
  if(NOT "${version}" MATCHES "release ([0-9]+\\.[0-9]+)")
    set(why_no_cuda "no CUDA Toolkit was found. Install version 12 or later from ${advice}" PARENT_SCOPE)
    return()
  endif()
  set(toolkit "CUDA ${CMAKE_MATCH_1} (${nvcc})")
  if(CMAKE_MATCH_1 VERSION_LESS 12)
    set(why_no_cuda "${toolkit} is too old. Install version 12 or later from ${advice}" PARENT_SCOPE)
    return()
  endif()

  if(NOT DEFINED CMAKE_CUDA_FLAGS)
    set(CMAKE_CUDA_FLAGS "$ENV{CUDAFLAGS}")
  endif()
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_CUDA_FLAGS}")
  if(host_compiler)
    list(APPEND flags -ccbin=${host_compiler})
  endif()
  # nvcc includes its own headers and the C library's math.h by itself.
  set(trial ${PROJECT_BINARY_DIR}/CMakeFiles/cuda_trial)
  file(WRITE ${trial}.cu "__global__ void kernel() {}\n")
  execute_process(COMMAND ${nvcc} ${flags} -std=c++20 -arch=compute_75 -c ${trial}.cu -o ${trial}.o
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL 0)
    file(WRITE ${trial}.log "${output}")
    if(NOT output MATCHES "(error|fatal) *:[^\n]*")
      string(REGEX MATCH "[^\n]+" _ "${output}\nit ended with ${status}")
    endif()
    string(CONCAT why "${toolkit} cannot compile on this system (${CMAKE_MATCH_0}). Its whole output is in "
                      "${trial}.log. Name a compiler that it supports in CUDAHOSTCXX, or install a newer toolkit "
                      "from ${advice}")
    set(why_no_cuda "${why}" PARENT_SCOPE)
  endif()
endfunction()

# Sets `architectures` to suit this machine's cards, or `why_no_cuda` if all of them are older than Turing (7.5).
function(nearglow_choose_architectures nvcc)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE cards RESULT_VARIABLE status ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
  if(NOT status EQUAL 0 OR NOT cards)
    set(cards 9.0) # With no card to ask, the one that the kernels are tuned on.
  endif()
  list(SORT cards COMPARE NATURAL)
  list(GET cards -1 newest)
  if(newest VERSION_LESS 7.5)
    string(CONCAT why "the building machine's best GPU has compute capability ${newest}, and nearglow needs 7.5 "
                      "(Turing) or later. To build for another machine's GPU, set CUDAARCHS")
    set(why_no_cuda "${why}" PARENT_SCOPE)
    return()
  endif()

  execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE known ERROR_QUIET)
  # The driver compiles the PTX for any other card from Turing on.
  set(chosen 75-virtual)
  foreach(card IN LISTS cards)
    string(REPLACE "." "" card ${card})
    if(card GREATER_EQUAL 75 AND known MATCHES "sm_${card}\n")
      list(APPEND chosen ${card}-real)
    endif()
  endforeach()
  list(REMOVE_DUPLICATES chosen)
  set(architectures ${chosen} PARENT_SCOPE)
endfunction()

# Drops what an earlier configure learned about the toolkit.
function(nearglow_forget_toolkit)
  get_cmake_property(names CACHE_VARIABLES)
  list(FILTER names INCLUDE REGEX "^(CMAKE_CUDA_(COMPILER|HOST_COMPILER|FLAGS)$|CUDAToolkit_|CUDA_)")
  foreach(name IN LISTS names)
    unset(${name} CACHE)
  endforeach()
  file(REMOVE ${PROJECT_BINARY_DIR}/CMakeFiles/${CMAKE_VERSION}/CMakeCUDACompiler.cmake)
endfunction()

if(NEARGLOW_CUDA)
  nearglow_try_toolkit()
  if(why_no_cuda AND CUDAToolkit_BIN_DIR)
    # The toolkit of an earlier build has stopped working, and another may have taken its place.
    nearglow_forget_toolkit()
    nearglow_try_toolkit()
  endif()
else()
  set(why_no_cuda "it was turned off. Build again with -DNEARGLOW_CUDA=ON")
endif()

if(NOT why_no_cuda)
  set(architectures ${CMAKE_CUDA_ARCHITECTURES})
  if(NOT architectures)
    set(architectures $ENV{CUDAARCHS})
  endif()
  # CUDA 12 accepts cards older than Turing, for which the kernels do not build, and "native" may name one.
  list(FILTER architectures EXCLUDE REGEX "^([1-6][0-9]|7[0-4]|native)(-|$)")
  if(NOT architectures)
    nearglow_choose_architectures(${nvcc})
  endif()
endif()

if(why_no_cuda)
  set(NEARGLOW_HAS_CUDA OFF)
  if(NEARGLOW_CUDA)
    message(NOTICE "Only the CPU engine is built, because ${why_no_cuda}.")
  endif()
  file(CONFIGURE OUTPUT generated/why_no_cuda.h @ONLY
       CONTENT "constexpr const char* why_no_cuda = R\"reason(@why_no_cuda@)reason\";\n")
  return()
endif()

set(CMAKE_CUDA_COMPILER ${nvcc} CACHE FILEPATH "The CUDA compiler")
if(host_compiler)
  set(CMAKE_CUDA_HOST_COMPILER ${host_compiler} CACHE STRING "The C++ compiler that nvcc uses")
endif()
set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "The GPUs to compile for" FORCE)
# The static runtime lets the program start on a machine with no driver.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
set(NEARGLOW_HAS_CUDA ON)

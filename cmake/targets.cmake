# The compiler settings that every target shares.

add_library(nearglow_settings INTERFACE)
target_include_directories(nearglow_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(nearglow_settings INTERFACE NEARGLOW_HAS_CUDA=$<BOOL:${NEARGLOW_HAS_CUDA}>)

# Fused multiply-adds round differently, and the engines must agree bit for bit. The two -fno flags change
# no result, and let loops with square roots and comparisons use vector instructions.
set(cxx_flags -ffp-contract=off -fno-math-errno -fno-trapping-math
              -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
              -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  list(APPEND cxx_flags -Wno-restrict) # GCC 12 raises it falsely inside std::string.
endif()
# CMake before 3.25.2 does not know nvcc's C++20 flag. Warning 20012 is about glm's defaulted constructors.
set(cuda_flags -std=c++20 --fmad=false --expt-relaxed-constexpr -diag-suppress=20012 -lineinfo
               -Xcompiler=-ffp-contract=off,-Wall,-Wextra)
if(NEARGLOW_WERROR)
  list(APPEND cxx_flags -Werror)
  list(APPEND cuda_flags -Werror=all-warnings -Xcompiler=-Werror)
endif()
if(NEARGLOW_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  list(APPEND cxx_flags ${sanitizers} -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    list(APPEND cxx_flags -Wno-maybe-uninitialized) # With the sanitizers, it is raised falsely inside std::regex.
  endif()
  target_link_options(nearglow_settings INTERFACE ${sanitizers})
endif()
target_compile_options(nearglow_settings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>"
                                                   "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")

# Makes TARGET a C++20 target with the shared settings.
function(nearglow_configure target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_link_libraries(${target} PUBLIC nearglow_settings)
endfunction()

# Adds the static library nearglow_NAME, built from the sources that follow and all that are in the FOLDERS.
function(nearglow_library name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" FOLDERS)
  set(sources ${given_UNPARSED_ARGUMENTS})
  foreach(folder IN LISTS given_FOLDERS)
    file(GLOB found CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(APPEND sources ${found})
  endforeach()
  add_library(nearglow_${name} STATIC ${sources})
  nearglow_configure(nearglow_${name})
endfunction()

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
               -Xcompiler=-ffp-contract=off,-Wall,-Wextra,-Wno-missing-field-initializers)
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

# Makes TARGET a C++20 target with the shared settings. Its sources are those that follow and all in the FOLDERS.
#
# Most of a file's compile time goes to the libraries' headers, so the sources of each folder are compiled as one
# unit (a unity build), except those named after SEPARATE. Clang's analyser looks inside a unit only if its name
# holds "UnifiedSource".
function(nearglow_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "FOLDERS;SEPARATE")
  set(sources ${given_UNPARSED_ARGUMENTS})
  foreach(folder IN LISTS given_FOLDERS)
    file(GLOB found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp ${folder}/*.cu)
    list(APPEND sources ${found})
  endforeach()
  list(REMOVE_ITEM sources ${given_SEPARATE})

  set(units "")
  file(RELATIVE_PATH here ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  foreach(source IN LISTS sources)
    string(REGEX REPLACE "[^/]+\\." "UnifiedSource." unit "${source}")
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/${target}-units/${unit})
    list(APPEND units ${unit})
    string(APPEND text_of_${unit} "#include \"${here}/${source}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()
  list(REMOVE_DUPLICATES units)
  foreach(unit IN LISTS units)
    file(CONFIGURE OUTPUT ${unit} CONTENT "${text_of_${unit}}")
  endforeach()
  target_sources(${target} PRIVATE ${units} ${given_SEPARATE})
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_link_libraries(${target} PRIVATE nearglow_settings)

  # This target is never built. It lists each file in compile_commands.json, for editors and scripts/lint.
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  if(sources)
    add_library(${target}_files OBJECT EXCLUDE_FROM_ALL ${sources})
    foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS)
      set_property(TARGET ${target}_files PROPERTY ${property} $<TARGET_PROPERTY:${target},${property}>)
    endforeach()
    target_include_directories(${target}_files PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    target_compile_features(${target}_files PRIVATE cxx_std_20)
  endif()
endfunction()

# Adds the static library nearglow_NAME. The other arguments go to nearglow_sources.
function(nearglow_library name)
  add_library(nearglow_${name} STATIC)
  nearglow_sources(nearglow_${name} ${ARGN})
endfunction()

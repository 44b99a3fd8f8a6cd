# Finds the optional libraries for LAZ and for Parquet and Feather. Sets NEARGLOW_HAS_LAZ and
# NEARGLOW_HAS_ARROW, and where they are true defines the targets nearglow_laszip and nearglow_arrow.
#
# A conda prefix has its own zlib, JSON and more, which must not stand in for the system's. So the prefix joins
# no search path, and its CMake configs, which would look for those libraries, are not used.

option(NEARGLOW_LAZ "Read LAZ and COPC if LASzip is installed" ON)
option(NEARGLOW_ARROW "Read Parquet and Feather if Apache Arrow is installed" ON)
set(NEARGLOW_CONDA_PREFIX ${PROJECT_BINARY_DIR}/conda CACHE PATH "Where to look first for LASzip and Arrow")

# Defines TARGET if all LIBRARIES lie in one prefix with HEADER. Only the header FOLDERS become visible.
# Nothing is cached, so each configure sees what is installed now.
function(nearglow_find_format_library target)
  cmake_parse_arguments(PARSE_ARGV 1 wanted "" HEADER "FOLDERS;LIBRARIES")
  find_path(headers ${wanted_HEADER} HINTS ${NEARGLOW_CONDA_PREFIX} PATHS ENV CONDA_PREFIX
            PATH_SUFFIXES include NO_CACHE)
  if(NOT headers)
    return()
  endif()
  cmake_path(SET prefix NORMALIZE ${headers}/..)

  set(libraries "")
  foreach(name IN LISTS wanted_LIBRARIES)
    find_library(${name}_file ${name} HINTS ${prefix} NO_DEFAULT_PATH NO_CACHE
                 PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE} lib64 lib)
    if(NOT ${name}_file)
      return()
    endif()
    list(APPEND libraries ${${name}_file})
  endforeach()

  set(links ${PROJECT_BINARY_DIR}/links/${target})
  file(MAKE_DIRECTORY ${links})
  foreach(folder IN LISTS wanted_FOLDERS)
    file(CREATE_LINK ${headers}/${folder} ${links}/${folder} SYMBOLIC)
  endforeach()
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE ${links})
  if(NOT IS_DIRECTORY ${prefix}conda-meta OR NOT EXISTS ${prefix}lib/libstdc++.so)
    target_link_libraries(${target} INTERFACE ${libraries})
    return()
  endif()

  # conda's libraries need its C++ runtime and zlib, which are newer than the system's and serve the whole
  # program when it runs. That is intended, and going through links keeps CMake from warning of it.
  foreach(library IN LISTS libraries ITEMS ${prefix}lib/libstdc++.so)
    cmake_path(GET library FILENAME name)
    file(CREATE_LINK ${library} ${links}/${name} SYMBOLIC)
    target_link_libraries(${target} INTERFACE ${links}/${name})
  endforeach()
  target_link_options(${target} INTERFACE LINKER:-rpath,${prefix}lib)
endfunction()

# The major version of the Arrow whose headers TARGET shows.
function(nearglow_arrow_version target result)
  get_target_property(headers ${target} INTERFACE_INCLUDE_DIRECTORIES)
  file(STRINGS ${headers}/arrow/util/config.h line REGEX "define ARROW_VERSION_MAJOR")
  string(REGEX MATCH "[0-9]+" major "${line}")
  set(${result} ${major} PARENT_SCOPE)
endfunction()

set(NEARGLOW_HAS_LAZ OFF)
if(NEARGLOW_LAZ)
  nearglow_find_format_library(nearglow_laszip HEADER laszip/laszip_api.h FOLDERS laszip LIBRARIES laszip)
  if(TARGET nearglow_laszip)
    set(NEARGLOW_HAS_LAZ ON)
  else()
    message(STATUS "LASzip was not found, so LAZ and COPC files cannot be read")
  endif()
endif()

set(NEARGLOW_HAS_ARROW OFF)
if(NEARGLOW_ARROW)
  nearglow_find_format_library(nearglow_arrow HEADER parquet/arrow/reader.h FOLDERS arrow parquet
                               LIBRARIES parquet arrow)
  set(arrow_version 0)
  if(TARGET nearglow_arrow)
    nearglow_arrow_version(nearglow_arrow arrow_version)
  endif()
  if(arrow_version GREATER_EQUAL 22)
    set(NEARGLOW_HAS_ARROW ON)
  else()
    message(STATUS "Apache Arrow 22 or later was not found, so Parquet and Feather files cannot be read")
  endif()
endif()

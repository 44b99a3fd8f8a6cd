# Libraries that are loaded when a file needs them, and not linked. See io/shared_library.h.
include_guard(GLOBAL)

# Looks for the pkg-config MODULE, such as hdf5>=1.10.5, and sets NEARGLOW_HAS_<NAME>. If that is true, the target
# nearglow_<name>_headers gives its headers and the macro NEARGLOW_<NAME>_SONAME. The option NEARGLOW_<NAME> turns
# it off.
function(nearglow_find_loaded_library name module)
  string(TOUPPER ${name} upper)
  option(NEARGLOW_${upper} "Read the formats that need ${name}, if that is installed" ON)
  set(NEARGLOW_HAS_${upper} OFF CACHE INTERNAL "")
  if(NOT NEARGLOW_${upper})
    return()
  endif()
  pkg_check_modules(${name} QUIET ${module})
  if(NOT ${name}_FOUND)
    message(STATUS "${module} was not found, so the files that need it cannot be read")
    return()
  endif()

  list(GET ${name}_LINK_LIBRARIES 0 file)
  file(REAL_PATH ${file} file)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${file} OUTPUT_VARIABLE headers ERROR_QUIET)
  if(NOT headers MATCHES "SONAME +([^\n]+)")
    message(STATUS "${file} is not a shared library, so the files that need it cannot be read")
    return()
  endif()
  set(soname ${CMAKE_MATCH_1})
  # The loader would not look for it outside the system's folders.
  cmake_path(GET file PARENT_PATH folder)
  if(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    set(soname ${folder}/${soname})
  endif()

  add_library(nearglow_${name}_headers INTERFACE)
  target_include_directories(nearglow_${name}_headers SYSTEM INTERFACE ${${name}_INCLUDE_DIRS})
  target_compile_definitions(nearglow_${name}_headers INTERFACE NEARGLOW_${upper}_SONAME="${soname}")
  set(NEARGLOW_HAS_${upper} ON CACHE INTERNAL "")

  # With /usr merged, dpkg may know the file by either of two paths.
  cmake_path(GET file FILENAME file_name)
  execute_process(COMMAND dpkg-query --search "*/${file_name}" OUTPUT_VARIABLE owner ERROR_QUIET)
  if(owner MATCHES "^([^: ]+):")
    set_property(GLOBAL APPEND PROPERTY NEARGLOW_LOADED_PACKAGES ${CMAKE_MATCH_1})
  endif()
endfunction()

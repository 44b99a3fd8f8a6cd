option(NEARGLOW_FUZZ "Link the fuzzers, as scripts/fuzz does. It needs Clang." OFF)

# Compiled in every build, so that it cannot fall behind the readers.
add_library(nearglow_fuzzing OBJECT)
nearglow_sources(nearglow_fuzzing FOLDERS .)
target_link_libraries(nearglow_fuzzing PUBLIC nearglow_file_builders TBB::tbb)
if(NOT NEARGLOW_FUZZ)
  return()
endif()

set(formats text gzip npy ply pcd las obj ptx json lammps xyz)
if(NEARGLOW_HAS_ZIP AND NEARGLOW_HAS_LZMA)
  list(APPEND formats npz)
endif()
if(NEARGLOW_HAS_CFITSIO)
  list(APPEND formats fits)
endif()
if(NEARGLOW_HAS_LAZ)
  list(APPEND formats laz)
endif()

# One program serves every format, by the name of the link that it is run through.
add_executable(fuzzers)
target_link_libraries(fuzzers PRIVATE nearglow_fuzzing)
target_link_options(fuzzers PRIVATE -fsanitize=fuzzer)
foreach(format IN LISTS formats)
  file(CREATE_LINK fuzzers ${CMAKE_CURRENT_BINARY_DIR}/fuzz_${format} SYMBOLIC)
endforeach()

# `./run build` makes this target, which has nearglow-mpi if there is an MPI to build it with.
add_custom_target(programs)
add_dependencies(programs nearglow nearglow_api)

if(NEARGLOW_MPI AND NOT SKBUILD)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3 QUIET COMPONENTS CXX)
endif()
if(NOT MPI_CXX_FOUND)
  message(STATUS "nearglow-mpi needs MPI, so it is not built")
  return()
endif()

nearglow_library(mpi call.cpp channel.cpp job.cpp lanes.cpp)
target_compile_definitions(nearglow_mpi PRIVATE NEARGLOW_VERSION="${PROJECT_VERSION}")
target_link_libraries(nearglow_mpi PUBLIC nearglow_core MPI::MPI_CXX PRIVATE nearglow_cuda TBB::tbb)

add_executable(nearglow-mpi)
nearglow_sources(nearglow-mpi SEPARATE main.cpp)
target_link_libraries(nearglow-mpi PRIVATE nearglow_cli nearglow_mpi)
set_target_properties(nearglow-mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(programs nearglow-mpi)

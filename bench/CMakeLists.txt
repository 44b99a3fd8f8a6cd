find_package(CLI11 REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(NANOFLANN_INCLUDE_DIR nanoflann.hpp)
if(NOT NANOFLANN_INCLUDE_DIR)
  message(STATUS "The benchmarks need nanoflann, so they are not built")
  return()
endif()

if(NEARGLOW_HAS_CUDA)
  set(gpu_sources cuda_argmin.cu)
endif()
add_executable(nearglow_bench)
nearglow_sources(nearglow_bench cpu_argmin.cpp cpu_tiles.cpp exports.cpp frames.cpp host_read.cpp loading.cpp main.cpp
                 neighbours.cpp playback.cpp questions.cpp report.cpp sample_files.cpp sample_points.cpp scaling.cpp survey.cpp
                
                 trajectories.cpp ${gpu_sources})
target_include_directories(nearglow_bench SYSTEM PRIVATE ${NANOFLANN_INCLUDE_DIR})
target_link_libraries(nearglow_bench PRIVATE nearglow_ui nearglow_io CLI11::CLI11 hwy::hwy
                                             nlohmann_json::nlohmann_json TBB::tbb)
if(NEARGLOW_HAS_ARROW)
  target_link_libraries(nearglow_bench PRIVATE nearglow_arrow)
endif()
if(NEARGLOW_HAS_CUDA)
  target_link_libraries(nearglow_bench PRIVATE CUDA::cudart_static)
endif()

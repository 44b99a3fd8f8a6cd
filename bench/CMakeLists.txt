find_package(CLI11 REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(nearglow_bench cpu_argmin.cpp frames.cpp host_read.cpp main.cpp report.cpp uniform_points.cpp)
nearglow_configure(nearglow_bench)
target_link_libraries(nearglow_bench PRIVATE nearglow_app CLI11::CLI11 hwy::hwy
                                             nlohmann_json::nlohmann_json TBB::tbb)
if(NEARGLOW_HAS_CUDA)
  target_sources(nearglow_bench PRIVATE cuda_argmin.cu device_read.cu)
  target_link_libraries(nearglow_bench PRIVATE CUDA::cudart_static)
endif()

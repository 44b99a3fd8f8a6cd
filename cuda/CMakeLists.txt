if(NEARGLOW_HAS_CUDA)
  nearglow_library(cuda accumulators.cu bins.cu cuda_engine.cu cuda_points.cu draw.cu gather.cu launcher.cu move.cu
                   scan.cu select.cu sieve.cu style.cu tile_search.cu check.cpp context.cpp device.cpp interop.cpp
                   SEPARATE cuda_pages.cu page_draw.cu page_pool.cu page_search.cu
                            cuda_index.cu curve_sort.cu packet_search.cu tiles.cu warp_search.cu)
  target_link_libraries(nearglow_cuda PRIVATE CUDA::cudart_static nearglow_glad)
else()
  nearglow_library(cuda absent.cpp)
  target_include_directories(nearglow_cuda PRIVATE ${PROJECT_BINARY_DIR}/generated)
endif()
target_link_libraries(nearglow_cuda PUBLIC nearglow_packed nearglow_scenes)

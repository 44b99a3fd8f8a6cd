if(NEARGLOW_HAS_CUDA)
  nearglow_library(cuda by_row.cu check.cpp cuda_engine.cu cuda_points.cu device.cpp draw.cu gather.cu interop.cpp
                   launcher.cu memory.cpp move.cu scan.cu sieve.cu accumulators.cu tile_search.cu tiles.cu)
  target_link_libraries(nearglow_cuda PRIVATE CUDA::cudart_static nearglow_glad)
else()
  nearglow_library(cuda absent.cpp)
endif()
target_link_libraries(nearglow_cuda PUBLIC nearglow_scenes)

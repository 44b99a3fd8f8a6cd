find_package(hwy REQUIRED)

nearglow_library(cpu cpu_engine.cpp cpu_points.cpp passes.cpp sieve.cpp splat_rows.cpp splatter.cpp
                 tile_chunk.cpp tile_search.cpp tiles.cpp vector_scan.cpp)
target_link_libraries(nearglow_cpu PUBLIC nearglow_scenes PRIVATE hwy::hwy hwy::hwy_contrib TBB::tbb)

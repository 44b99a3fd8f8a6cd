# Highway includes each of the separate files again for every instruction set.
nearglow_library(cpu FOLDERS . SEPARATE packet_search.cpp passes.cpp splat_rows.cpp tree_search.cpp vector_scan.cpp)
target_link_libraries(nearglow_cpu PUBLIC nearglow_packed nearglow_scenes PRIVATE hwy::hwy hwy::hwy_contrib TBB::tbb)

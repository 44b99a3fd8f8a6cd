find_package(hwy REQUIRED)

# Highway includes each of the separate files again for every instruction set.
nearglow_library(cpu FOLDERS . SEPARATE passes.cpp splat_rows.cpp vector_scan.cpp)
target_link_libraries(nearglow_cpu PUBLIC nearglow_scenes PRIVATE hwy::hwy hwy::hwy_contrib TBB::tbb)

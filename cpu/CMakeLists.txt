find_package(hwy REQUIRED)

nearglow_library(cpu cpu_engine.cpp passes.cpp vector_scan.cpp)
target_link_libraries(nearglow_cpu PUBLIC nearglow_core PRIVATE hwy::hwy TBB::tbb)

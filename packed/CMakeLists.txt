# Highway includes the separate file again for every instruction set.
nearglow_library(packed FOLDERS . SEPARATE tile_codec.cpp)
target_compile_definitions(nearglow_packed PRIVATE NEARGLOW_VERSION="${PROJECT_VERSION}")
target_link_libraries(nearglow_packed PUBLIC nearglow_core PRIVATE hwy::hwy TBB::tbb)

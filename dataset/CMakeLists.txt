nearglow_library(dataset FOLDERS .)
target_link_libraries(nearglow_dataset PUBLIC nearglow_core nearglow_packed
                                       PRIVATE FastFloat::fast_float PkgConfig::utf8proc TBB::tbb)

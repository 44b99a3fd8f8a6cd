nearglow_library(core FOLDERS . SEPARATE curve_sort.cpp key_sort.cpp)
target_link_libraries(nearglow_core PUBLIC cereal::cereal fmt::fmt glm::glm
                                    PRIVATE hwy::hwy hwy::hwy_contrib PkgConfig::utf8proc TBB::tbb ${CMAKE_DL_LIBS})

nearglow_library(core FOLDERS .)
target_link_libraries(nearglow_core PUBLIC fmt::fmt glm::glm PRIVATE PkgConfig::utf8proc TBB::tbb ${CMAKE_DL_LIBS})

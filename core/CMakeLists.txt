nearglow_library(core buffer.cpp point_array.cpp system.cpp text.cpp)
target_link_libraries(nearglow_core PUBLIC fmt::fmt glm::glm)

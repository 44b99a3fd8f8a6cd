nearglow_library(core buffer.cpp camera.cpp flame_presets.cpp flame_recipe.cpp glow.cpp neighbours.cpp overview.cpp
                      point_array.cpp polygon.cpp prime_index.cpp row_set.cpp scene.cpp search.cpp system.cpp
                      text.cpp view.cpp)
target_link_libraries(nearglow_core PUBLIC fmt::fmt glm::glm)

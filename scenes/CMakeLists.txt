nearglow_library(scenes FOLDERS .)
target_link_libraries(nearglow_scenes PUBLIC nearglow_dataset)

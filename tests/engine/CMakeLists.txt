nearglow_tests(engine extent_test.cpp passes_test.cpp reduction_test.cpp scenes_test.cpp search_test.cpp
               splat_test.cpp style_test.cpp tiles_test.cpp)
target_link_libraries(engine_tests PRIVATE nearglow_test_support)

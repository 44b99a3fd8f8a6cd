nearglow_tests(engine overview_test.cpp passes_test.cpp reduction_test.cpp scenes_test.cpp search_test.cpp
               splat_test.cpp styling_test.cpp tiles_test.cpp)
target_link_libraries(engine_tests PRIVATE nearglow_test_support)

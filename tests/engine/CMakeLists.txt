nearglow_tests(engine FOLDERS .)
target_link_libraries(engine_tests PRIVATE nearglow_test_support)

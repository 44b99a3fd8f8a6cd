nearglow_tests(core buffer_test.cpp glow_test.cpp rows_test.cpp text_test.cpp)

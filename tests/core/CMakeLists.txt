nearglow_tests(core buffer_test.cpp text_test.cpp)

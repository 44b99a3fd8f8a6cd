nearglow_tests(core buffer_test.cpp glow_test.cpp text_test.cpp)

find_package(hwy REQUIRED)

nearglow_library(test_support cloud.cpp engines.cpp)
target_link_libraries(nearglow_test_support PUBLIC nearglow_cpu nearglow_cuda GTest::gtest PRIVATE hwy::hwy)

find_package(hwy REQUIRED)

nearglow_library(test_support cloud.cpp engines.cpp process.cpp shapes.cpp)
target_compile_definitions(nearglow_test_support PRIVATE NEARGLOW_BUILT_PROGRAM="${PROJECT_BINARY_DIR}/nearglow")
target_link_libraries(nearglow_test_support PUBLIC nearglow_cpu nearglow_cuda GTest::gtest PRIVATE hwy::hwy)

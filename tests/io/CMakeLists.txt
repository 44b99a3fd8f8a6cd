find_package(ZLIB REQUIRED)

nearglow_tests(io axes_test.cpp binary_test.cpp load_test.cpp text_records_test.cpp text_spelling_test.cpp)
target_link_libraries(io_tests PRIVATE nearglow_io ZLIB::ZLIB)

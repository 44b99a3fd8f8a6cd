find_package(FastFloat REQUIRED)
find_package(ZLIB REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8/unchecked.h PATH_SUFFIXES utf8cpp REQUIRED)

nearglow_library(io
  axes.cpp axis_names.cpp column_names.cpp formats.cpp load.cpp stage.cpp take_positions.cpp
  byte_stream.cpp encoding.cpp gzip.cpp
  binary_table.cpp npy.cpp python_literal.cpp
  delimited.cpp header_names.cpp text_cursor.cpp text_decimal.cpp text_header.cpp text_index.cpp
  text_number.cpp text_sample.cpp text_separator.cpp text_table.cpp)
target_include_directories(nearglow_io SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
target_link_libraries(nearglow_io PUBLIC nearglow_core PRIVATE FastFloat::fast_float TBB::tbb ZLIB::ZLIB)

find_package(FastFloat REQUIRED)
find_package(ZLIB REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8/unchecked.h PATH_SUFFIXES utf8cpp REQUIRED)

nearglow_library(io
  axes.cpp axis_names.cpp column_names.cpp formats.cpp load.cpp stage.cpp take_positions.cpp
  byte_stream.cpp encoding.cpp gzip.cpp
  binary_table.cpp npy/npy.cpp npy/python_literal.cpp
  text/delimited.cpp text/header_names.cpp text/cursor.cpp text/decimal.cpp text/header.cpp text/index.cpp
  text/number.cpp text/sample.cpp text/separator.cpp text/table.cpp)
target_include_directories(nearglow_io SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
target_link_libraries(nearglow_io PUBLIC nearglow_core PRIVATE FastFloat::fast_float TBB::tbb ZLIB::ZLIB)

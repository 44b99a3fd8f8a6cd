include(${PROJECT_SOURCE_DIR}/cmake/formats.cmake)
set(NEARGLOW_HAS_LAZ ${NEARGLOW_HAS_LAZ} PARENT_SCOPE)
set(NEARGLOW_HAS_ARROW ${NEARGLOW_HAS_ARROW} PARENT_SCOPE)

find_package(FastFloat REQUIRED)
find_package(liblzf REQUIRED)
find_package(ZLIB REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8/unchecked.h PATH_SUFFIXES utf8cpp REQUIRED)

nearglow_library(io
  axes.cpp axis_names.cpp column_names.cpp formats.cpp load.cpp stage.cpp take_positions.cpp
  color_coding.cpp color_columns.cpp color_reader.cpp
  binary_table.cpp byte_stream.cpp encoding.cpp gzip.cpp header_lines.cpp limits.cpp
  cells.cpp output_file.cpp export/delimited.cpp export/export.cpp export/ply.cpp export/sheet.cpp
  las/fields.cpp las/header.cpp las/las.cpp
  npy/npy.cpp npy/python_literal.cpp
  pcd/header.cpp pcd/pcd.cpp
  ply/binary.cpp ply/header.cpp ply/ply.cpp ply/text.cpp
  text/counted_lines.cpp text/cursor.cpp text/decimal.cpp text/delimited.cpp text/header.cpp
  text/header_names.cpp text/index.cpp text/number.cpp text/sample.cpp text/separator.cpp text/table.cpp)
target_include_directories(nearglow_io SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
target_compile_definitions(nearglow_io PUBLIC NEARGLOW_HAS_LAZ=$<BOOL:${NEARGLOW_HAS_LAZ}>
                                              NEARGLOW_HAS_ARROW=$<BOOL:${NEARGLOW_HAS_ARROW}>)
target_link_libraries(nearglow_io PUBLIC nearglow_core
                                  PRIVATE FastFloat::fast_float liblzf::liblzf TBB::tbb ZLIB::ZLIB)

if(NEARGLOW_HAS_LAZ)
  target_sources(nearglow_io PRIVATE las/laz.cpp las/laz_codec.cpp las/laz_scheme.cpp)
  target_link_libraries(nearglow_io PRIVATE nearglow_laszip)
endif()
if(NEARGLOW_HAS_ARROW)
  target_sources(nearglow_io PRIVATE arrow/cells.cpp arrow/feather.cpp arrow/leaves.cpp arrow/parquet.cpp
                                     arrow/source.cpp arrow/table.cpp arrow/wkb.cpp export/parquet.cpp)
  target_link_libraries(nearglow_io PRIVATE nearglow_arrow)
endif()

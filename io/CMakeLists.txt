include(${PROJECT_SOURCE_DIR}/cmake/formats.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/loaded_libraries.cmake)
set(NEARGLOW_HAS_LAZ ${NEARGLOW_HAS_LAZ} PARENT_SCOPE)
set(NEARGLOW_HAS_ARROW ${NEARGLOW_HAS_ARROW} PARENT_SCOPE)

find_package(Iconv REQUIRED)
find_package(liblzf REQUIRED)
find_package(ZLIB REQUIRED)

add_library(nearglow_io_objects OBJECT)
nearglow_sources(nearglow_io_objects
  axes.cpp axis_names.cpp binary_table.cpp byte_stream.cpp color_columns.cpp color_reader.cpp
  encoding.cpp fingerprint.cpp gzip.cpp header_lines.cpp inferred_table.cpp limits.cpp load.cpp output_file.cpp
  pack_positions.cpp peek.cpp row_bitmap.cpp row_scan.cpp shared_library.cpp source_reader.cpp stored_column.cpp
  take_points.cpp take_positions.cpp
  export/batches.cpp export/column_types.cpp export/delimited.cpp export/ply.cpp export/ply_layout.cpp
  las/envelope.cpp las/fields.cpp las/header.cpp las/table.cpp
  FOLDERS arrays bytes crs export/las frames npy pcd ply sets text)
target_link_libraries(nearglow_io_objects PUBLIC nearglow_dataset
                                          PRIVATE FastFloat::fast_float Iconv::Iconv liblzf::liblzf PkgConfig::utf8proc
                                                  TBB::tbb ZLIB::ZLIB)

# Adds the library nearglow_NAME, which says that it has the optional formats or that it lacks them.
function(nearglow_io_library name has_laz has_arrow has_hdf5)
  nearglow_library(${name} export/export.cpp formats.cpp las/las.cpp)
  target_compile_definitions(nearglow_${name} PUBLIC NEARGLOW_HAS_LAZ=$<BOOL:${has_laz}>
                                                     NEARGLOW_HAS_ARROW=$<BOOL:${has_arrow}>
                                                     NEARGLOW_HAS_HDF5=$<BOOL:${has_hdf5}>)
  target_link_libraries(nearglow_${name} PUBLIC nearglow_dataset PRIVATE nearglow_io_objects TBB::tbb)
endfunction()

# The shared library takes the plain one. It opens no file, and must not bring a second Arrow or C++ runtime into
# its caller's process.
nearglow_io_library(io_plain OFF OFF OFF)
include(${PROJECT_SOURCE_DIR}/cmake/hdf5.cmake)
nearglow_io_library(io ${NEARGLOW_HAS_LAZ} ${NEARGLOW_HAS_ARROW} ${NEARGLOW_HAS_HDF5})
if(NEARGLOW_HAS_HDF5)
  target_link_libraries(nearglow_io PRIVATE nearglow_hdf5)
endif()
if(NEARGLOW_HAS_LAZ)
  nearglow_library(laz las/laz_chunks.cpp las/laz_codec.cpp las/laz_packer.cpp las/laz_records.cpp
                       las/laz_scheme.cpp)
  target_link_libraries(nearglow_laz PRIVATE nearglow_io nearglow_laszip TBB::tbb)
  target_link_libraries(nearglow_io PRIVATE nearglow_laz)
endif()
if(NEARGLOW_HAS_ARROW)
  nearglow_library(arrow_formats export/arrow_columns.cpp export/parquet.cpp FOLDERS arrow)
  find_package(nlohmann_json REQUIRED)
  target_link_libraries(nearglow_arrow_formats PRIVATE nearglow_io nearglow_arrow nlohmann_json::nlohmann_json)
  target_link_libraries(nearglow_io PRIVATE nearglow_arrow_formats)
endif()

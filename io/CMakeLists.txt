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
  encoding.cpp fingerprint.cpp gzip.cpp header_lines.cpp inferred_table.cpp limits.cpp load.cpp other_signatures.cpp
  output_file.cpp pack_positions.cpp peek.cpp row_bitmap.cpp row_scan.cpp shared_library.cpp source_reader.cpp
  stored_column.cpp take_points.cpp take_positions.cpp
  export/batches.cpp export/column_types.cpp export/delimited.cpp export/ply.cpp export/ply_layout.cpp
  las/envelope.cpp las/fields.cpp las/header.cpp las/table.cpp
  FOLDERS arrays bytes crs export/las frames npy obj pcd ply ptx sets text)
target_link_libraries(nearglow_io_objects PUBLIC nearglow_dataset
                                          PRIVATE FastFloat::fast_float Iconv::Iconv liblzf::liblzf PkgConfig::utf8proc
                                                  TBB::tbb ZLIB::ZLIB)

nearglow_find_loaded_library(hdf5 hdf5>=1.10.5)
nearglow_find_loaded_library(cfitsio cfitsio)
nearglow_find_loaded_library(zip libzip)
nearglow_find_loaded_library(lzma liblzma)
pkg_check_modules(rapidjson REQUIRED IMPORTED_TARGET RapidJSON)
set(NEARGLOW_HAS_JSON ON)
set(NEARGLOW_HAS_FITS ${NEARGLOW_HAS_CFITSIO})
set(NEARGLOW_HAS_NPZ OFF)
if(NEARGLOW_HAS_ZIP AND NEARGLOW_HAS_LZMA)
  set(NEARGLOW_HAS_NPZ ON)
endif()

# Adds the library nearglow_NAME, which says that it has the formats whose libraries were found, or none of them.
function(nearglow_io_library name has_libraries)
  nearglow_library(${name} export/export.cpp formats.cpp las/las.cpp)
  foreach(macro NEARGLOW_HAS_ARROW NEARGLOW_HAS_FITS NEARGLOW_HAS_HDF5 NEARGLOW_HAS_JSON NEARGLOW_HAS_LAZ
                NEARGLOW_HAS_NPZ)
    target_compile_definitions(nearglow_${name} PUBLIC ${macro}=$<AND:${has_libraries},$<BOOL:${${macro}}>>)
  endforeach()
  target_link_libraries(nearglow_${name} PUBLIC nearglow_dataset PRIVATE nearglow_io_objects TBB::tbb)
endfunction()

# Adds the reader in the folder NAME to nearglow_io. The other arguments are the libraries that it needs.
function(nearglow_reader name)
  nearglow_library(${name} FOLDERS ${name})
  target_link_libraries(nearglow_${name} PRIVATE nearglow_io ${ARGN})
  target_link_libraries(nearglow_io PRIVATE nearglow_${name})
endfunction()

# The shared library takes the plain one. It opens no file, and must not bring a second Arrow or C++ runtime into
# its caller's process.
nearglow_io_library(io_plain 0)
nearglow_io_library(io 1)
nearglow_reader(json PkgConfig::rapidjson)
if(NEARGLOW_HAS_FITS)
  nearglow_reader(fits nearglow_cfitsio_headers)
endif()
if(NEARGLOW_HAS_NPZ)
  nearglow_reader(npz nearglow_zip_headers nearglow_lzma_headers ZLIB::ZLIB)
endif()
if(NEARGLOW_HAS_HDF5)
  nearglow_reader(hdf5 nearglow_hdf5_headers liblzf::liblzf TBB::tbb ZLIB::ZLIB)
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

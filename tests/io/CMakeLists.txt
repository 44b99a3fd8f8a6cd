find_package(liblzf REQUIRED)
find_package(ZLIB REQUIRED)

nearglow_library(file_builders builders.cpp)
target_link_libraries(nearglow_file_builders PUBLIC nearglow_io PRIVATE liblzf::liblzf ZLIB::ZLIB)
if(NEARGLOW_HAS_LAZ)
  target_sources(nearglow_file_builders PRIVATE laz_builder.cpp)
  target_link_libraries(nearglow_file_builders PRIVATE nearglow_laszip)
endif()

nearglow_tests(io arrow_test.cpp axes_test.cpp binary_test.cpp colors_test.cpp comparison_test.cpp crs_test.cpp
                  export_test.cpp las_export_test.cpp las_test.cpp laz_test.cpp load_test.cpp loading.cpp
                  on_disk_test.cpp other_formats_test.cpp pcd_test.cpp ply_test.cpp sets_test.cpp text_records_test.cpp
                  text_spelling_test.cpp times_test.cpp)
target_link_libraries(io_tests PRIVATE nearglow_file_builders)
if(NEARGLOW_HAS_ARROW)
  target_link_libraries(io_tests PRIVATE nearglow_arrow)
endif()

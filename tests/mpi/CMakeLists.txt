nearglow_tests(shares shares_test.cpp)
target_link_libraries(shares_tests PRIVATE nearglow_io)

foreach(part answers failures reading trajectories window)
  nearglow_pytest(Mpi.${part} ${part}_test.py PIL,h5py)
  # Without the program they report a skip.
  set_property(TEST Mpi.${part} APPEND PROPERTY ENVIRONMENT NEARGLOW_PROGRAM=$<TARGET_FILE:nearglow>)
  set_property(TEST Mpi.${part} PROPERTY SKIP_REGULAR_EXPRESSION "needs nearglow-mpi")
endforeach()

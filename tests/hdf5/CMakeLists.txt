if(NOT NEARGLOW_HAS_HDF5)
  return()
endif()

foreach(part anndata arrays faults snapshot)
  nearglow_pytest(Hdf5.${part} ${part}_test.py h5py,scipy)
  set_property(TEST Hdf5.${part} APPEND PROPERTY ENVIRONMENT NEARGLOW_PROGRAM=$<TARGET_FILE:nearglow>)
endforeach()

nearglow_fuzzer(hdf5 nearglow_io nearglow_hdf5)

find_package(X11 REQUIRED)

# Xlib's macros would break the other files.
nearglow_tests(app FOLDERS . SEPARATE desktop.cpp)
target_link_libraries(app_tests PRIVATE nearglow_ui nearglow_io nearglow_test_support X11::X11)
add_dependencies(app_tests nearglow)
if(NEARGLOW_HAS_CUDA)
  target_link_libraries(app_tests PRIVATE CUDA::cudart_static)
  target_link_options(app_tests PRIVATE LINKER:--wrap=cudaMemcpy,--wrap=cudaMemcpyAsync,--wrap=cudaLaunchKernel)
endif()

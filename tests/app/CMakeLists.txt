find_package(X11 REQUIRED)

nearglow_tests(app FOLDERS . SEPARATE desktop.cpp) # Xlib's macros would break the other files.
target_link_libraries(app_tests PRIVATE nearglow_app nearglow_io nearglow_test_support X11::X11)
add_dependencies(app_tests nearglow)

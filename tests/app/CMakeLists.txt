find_package(X11 REQUIRED)

nearglow_tests(app asking_commands_test.cpp camera_test.cpp columns_test.cpp commands_test.cpp desktop.cpp
               jobs_test.cpp opening_test.cpp questions_test.cpp scenes_test.cpp picking_3d_test.cpp splats_test.cpp
               ticks_test.cpp view_state_test.cpp frames_test.cpp window_test.cpp)
target_link_libraries(app_tests PRIVATE nearglow_app nearglow_io nearglow_test_support X11::X11)
add_dependencies(app_tests nearglow)

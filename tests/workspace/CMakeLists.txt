# It links no OpenGL, ImGui or GLFW, which also shows that the workspace needs none.
nearglow_tests(workspace FOLDERS .)
target_link_libraries(workspace_tests PRIVATE nearglow_workspace nearglow_test_support TBB::tbb)

nearglow_tests(remote remote_test.cpp)
target_link_libraries(remote_tests PRIVATE nearglow_remote nearglow_io)

nearglow_pytest(Remote.serve serve_test.py PIL)
# A browser beside a sanitized program would only test the same messages, slowly.
if(NOT NEARGLOW_SANITIZE)
  nearglow_pytest(Remote.browser browser_test.py PIL)
  nearglow_pytest(Remote.notebook notebook_test.py PIL,anywidget,jupyterlab,nbclient)
endif()

nearglow_fuzzer(messages nearglow_protocol)

nearglow_tests(remote remote_test.cpp)
target_link_libraries(remote_tests PRIVATE nearglow_remote nearglow_io)

nearglow_pytest(Remote.serve serve_test.py PIL)
# A browser beside a sanitized program would only test the same messages, slowly.
if(NOT NEARGLOW_SANITIZE)
  nearglow_pytest(Remote.browser browser_test.py PIL)
  nearglow_pytest(Remote.notebook notebook_test.py PIL,anywidget,jupyterlab,nbclient)
endif()

# Compiled in every build, so that it cannot fall behind the parser.
add_library(nearglow_message_fuzzing OBJECT)
nearglow_sources(nearglow_message_fuzzing fuzzer.cpp)
target_link_libraries(nearglow_message_fuzzing PUBLIC nearglow_protocol)
if(NEARGLOW_FUZZ)
  add_executable(fuzz_messages)
  target_link_libraries(fuzz_messages PRIVATE nearglow_message_fuzzing)
  target_link_options(fuzz_messages PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz_messages PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fuzz)
  add_dependencies(fuzzers fuzz_messages)
endif()

# Adds the test Model.NAME. The arguments that follow go to the checking script.
function(nearglow_model_test name)
  add_test(NAME Model.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${ARGN})
  set_tests_properties(Model.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

set(wrong_answer "assertion violated (mailbox==expected)")
nearglow_model_test(TheGridStageIsRightInEveryInterleaving)
nearglow_model_test(WritingTheRowSeparatelyGivesAWrongAnswer SEPARATE_WRITES ${wrong_answer})
nearglow_model_test(ABlockBarrierGivesAWrongAnswer BLOCK_BARRIER ${wrong_answer})
nearglow_model_test(SpinningOnACounterNeverEnds SPIN_WAIT "invalid end state")
nearglow_model_test(AResetInsideTheLaunchGivesAWrongAnswer RESET_INSIDE ${wrong_answer})

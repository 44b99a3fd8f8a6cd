nearglow_tests(core FOLDERS .)

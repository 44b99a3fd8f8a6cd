# Generates the OpenGL loader, as the library nearglow_glad.

find_program(NEARGLOW_GLAD glad DOC "The GLAD 2 generator (Debian and Ubuntu: python3-glad)" REQUIRED)
set(glad_folder ${PROJECT_BINARY_DIR}/glad)
add_custom_command(OUTPUT ${glad_folder}/src/gl.c ${glad_folder}/include/glad/gl.h
                   COMMAND ${NEARGLOW_GLAD} --quiet --reproducible --api gl:core=3.3 --extensions=
                           --out-path ${glad_folder} c
                   COMMENT "Generating the OpenGL loader" VERBATIM)
add_library(nearglow_glad STATIC ${glad_folder}/src/gl.c)
# No kernel needs it, and a path in the build folder would keep ccache from sharing nvcc's work between builds.
target_include_directories(nearglow_glad SYSTEM PUBLIC $<$<COMPILE_LANGUAGE:C,CXX>:${glad_folder}/include>)

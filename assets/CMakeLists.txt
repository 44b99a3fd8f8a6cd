find_file(NEARGLOW_FONT NAMES Inter-Regular.otf Inter-Regular.ttf DejaVuSans.ttf PATHS /usr/share/fonts
          PATH_SUFFIXES opentype/inter truetype/inter rsms-inter-fonts truetype/dejavu dejavu-sans-fonts TTF
          DOC "The font to build into the program")
file(GLOB_RECURSE assets CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/shaders/*
     ${PROJECT_SOURCE_DIR}/assets/*.png ${PROJECT_SOURCE_DIR}/assets/*.txt ${PROJECT_SOURCE_DIR}/assets/*.js)
list(TRANSFORM assets PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE asset_paths)
add_custom_command(OUTPUT assets.cpp
                   COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${assets}" -DOUTPUT=assets.cpp
                           -DFONT=${NEARGLOW_FONT}
                           -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
                   DEPENDS ${asset_paths} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
                   COMMENT "Embedding the shaders and assets" VERBATIM)

nearglow_library(assets SEPARATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)

# Run as a script: writes OUTPUT, a C++ file that defines nearglow::asset for FILES (paths below ROOT) and FONT.

set(entries "")
function(embed name path)
  set(hex "")
  if(EXISTS "${path}")
    file(READ "${path}" hex HEX)
  endif()
  string(LENGTH "${hex}" digits)
  math(EXPR size "${digits} / 2")
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  set(entries "${entries}  if (path == \"${name}\") return {\"${bytes}\", ${size}};\n" PARENT_SCOPE)
endfunction()

foreach(name IN LISTS FILES)
  embed(${name} "${ROOT}/${name}")
endforeach()
embed(font "${FONT}")

file(WRITE ${OUTPUT} "#include <stdexcept>\n\n#include \"assets/assets.h\"\n\n"
     "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n\n"
     "std::string_view nearglow::asset(std::string_view path) {\n${entries}"
     "  throw std::logic_error(\"no such asset\");\n}\n")

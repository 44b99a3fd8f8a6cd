# Run as a script: writes OUTPUT, a C++ file that holds FILES (paths below ROOT) and defines nearglow::asset.

set(entries "")
foreach(name IN LISTS FILES)
  file(READ ${ROOT}/${name} hex HEX)
  string(LENGTH "${hex}" digits)
  math(EXPR size "${digits} / 2")
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND entries "  if (path == \"${name}\") return {\"${bytes}\", ${size}};\n")
endforeach()

file(WRITE ${OUTPUT} "#include <stdexcept>\n\n#include \"app/assets.h\"\n\n"
     "std::string_view nearglow::asset(std::string_view path) {\n${entries}"
     "  throw std::logic_error(\"no such asset\");\n}\n")

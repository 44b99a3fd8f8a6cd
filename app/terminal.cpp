#include "app/terminal.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "core/error.h"
#include "core/text.h"

namespace nearglow {
namespace {

void require_written(bool written) {
  if (!written) throw Error(std::string("standard output cannot be written: ") + std::strerror(errno));
}

}  // namespace

void print_line(std::string_view line) {
  require_written(std::fwrite(line.data(), 1, line.size(), stdout) == line.size() &&
                  std::fputc('\n', stdout) != EOF);
}

void flush_results() {
  require_written(std::fflush(stdout) == 0);
}

void tell_user(std::string_view message) {
  std::fprintf(stderr, "nearglow: %s\n", printable(message).c_str());
}

}  // namespace nearglow

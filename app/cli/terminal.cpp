#include "app/cli/terminal.h"

#include <utf8proc.h>

#include <algorithm>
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

/// How many cells of a terminal some valid UTF-8 takes.
std::size_t cells_taken(std::string_view text) {
  std::size_t cells = 0;
  while (!text.empty()) {
    cells += utf8proc_charwidth(static_cast<utf8proc_int32_t>(take_character(text).value_or(0)));
  }
  return cells;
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

void point_at_text(std::string_view before, std::string_view marked, std::string_view after) {
  const std::string marks = std::string(cells_taken(printable(before)), ' ') +
                            std::string(std::max<std::size_t>(cells_taken(printable(marked)), 1), '^');
  std::fprintf(stderr, "  %s\n  %s\n", (printable(before) + printable(marked) + printable(after)).c_str(),
               marks.c_str());
}

}  // namespace nearglow

#include "app/cli/terminal.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

#include "core/error.h"
#include "core/system.h"
#include "core/text.h"

namespace nearglow {
namespace {

bool shows_progress = false;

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

void show_progress(std::string_view doing, double fraction) {
  if (!is_terminal(stderr)) return;
  constexpr int width = 30;
  const int done = static_cast<int>(std::clamp(fraction, 0.0, 1.0) * width);
  fmt::print(stderr, "\rnearglow: {} [{:#<{}}{:<{}}] {:3.0f}%", doing, "", done, "", width - done,
             100 * fraction);
  shows_progress = true;
}

void clear_progress() {
  if (std::exchange(shows_progress, false)) std::fprintf(stderr, "\r%60s\r", "");
}

void tell_user(std::string_view message) {
  clear_progress();
  std::fprintf(stderr, "nearglow: %s\n", printable(message).c_str());
}

void point_at_text(std::string_view before, std::string_view marked, std::string_view after) {
  const std::string marks = std::string(cells_taken(printable(before)), ' ') +
                            std::string(std::max<std::size_t>(cells_taken(printable(marked)), 1), '^');
  std::fprintf(stderr, "  %s\n  %s\n", (printable(before) + printable(marked) + printable(after)).c_str(),
               marks.c_str());
}

}  // namespace nearglow

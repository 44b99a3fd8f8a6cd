#pragma once

#include <string_view>

namespace nearglow {

/// Prints a line of results to standard output.
void print_line(std::string_view line);

/// Flushes standard output. Throws if anything could not be written, as on a full disk.
void flush_results();

/// Prints an error, a warning or a note to standard error, as one line that is safe to show.
void tell_user(std::string_view message);

/// Shows a bar on standard error, if that is a terminal, until it is cleared or a message is printed.
void show_progress(std::string_view doing, double fraction);
void clear_progress();

/// Prints a line of text in three parts to standard error, and marks the middle one from below.
void point_at_text(std::string_view before, std::string_view marked, std::string_view after);

}  // namespace nearglow

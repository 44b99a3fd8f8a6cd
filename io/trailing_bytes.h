#pragma once

#include <string>
#include <vector>

#include "core/text.h"
#include "io/bytes/file_bytes.h"

namespace nearglow {

/// For a file that goes on after all that its header declares, as two files joined end to end do.
inline std::string trailing_bytes_note(std::size_t bytes) {
  return counted(bytes, "byte") + (bytes == 1 ? " follows" : " follow") +
         " the last point that its header counts, and " + (bytes == 1 ? "was" : "were") +
         " not read. Files cannot be joined end to end";
}

/// Adds that note, unless the bytes from `end` on are only white space or padding.
inline void note_trailing_bytes(const FileBytes& file, std::size_t end, std::vector<std::string>& notes) {
  using namespace std::string_view_literals;
  for (std::size_t at = end; at < file.size(); at += read_step_bytes) {
    if (file.read(at, read_step_bytes).view.find_first_not_of(" \t\r\n\0\x1a"sv) != std::string_view::npos)
      return notes.push_back(trailing_bytes_note(file.size() - end));
  }
}

}  // namespace nearglow

#pragma once

#include <functional>

#include "core/error.h"
#include "io/bytes/file_bytes.h"

namespace nearglow {

/// A sliding window for one thread's pass over a file. Each call ends the validity of the last one's result.
class ByteWindow {
 public:
  /// `file` must outlive the window.
  explicit ByteWindow(const FileBytes& file) : file_(&file) {}

  std::size_t file_size() const { return file_->size(); }

  /// The bytes from `offset` on: at least `least`, unless the file ends first. In memory, all of them.
  std::string_view from(std::size_t offset, std::size_t least = 1) {
    const std::size_t end = begin_ + held_.view.size();
    if (offset < begin_ || offset > end || (least > end - offset && end < file_->size()))
      move_to(offset, least);
    return held_.view.substr(offset - begin_);
  }

  /// The same for whole lines of text: at least one, unless it is longer than any reader allows.
  std::string_view lines_from(std::size_t offset);

  /// As std::string_view::find, in the whole file. A match must start before `limit`.
  std::size_t find(std::string_view wanted, std::size_t offset, std::size_t limit = SIZE_MAX);

 private:
  void move_to(std::size_t offset, std::size_t least);

  const FileBytes* file_;
  std::size_t begin_ = 0;
  HeldBytes held_;
};

/// The offset of the first `wanted` from `offset` on that `suits`, or npos. Ranks that open a file together
/// each search a part.
std::size_t find_in_file(const FileBytes& file, std::string_view wanted, std::size_t offset,
                         const std::function<bool(ByteWindow&, std::size_t)>& suits = nullptr);

/// As much of a file's start as a header may take, with room to tell that it goes on. In memory, all of it.
HeldBytes head_of(const FileBytes& file);

/// What `parse` makes of the header that a file starts with, whose `data_offset` is where it ends. Most are
/// short, so a little of the file is tried first.
template <class Parse>
auto parse_head(const FileBytes& file, const Parse& parse) {
  constexpr std::size_t usual_bytes = 16 << 10;
  try {
    if (auto header = parse(file.read(0, usual_bytes).view); header.data_offset < usual_bytes) return header;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a real fault is met again.
  }
  return parse(head_of(file).view);
}

}  // namespace nearglow

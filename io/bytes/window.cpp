#include "io/bytes/window.h"

#include "core/shards.h"
#include "io/limits.h"

namespace nearglow {

void ByteWindow::move_to(std::size_t offset, std::size_t least) {
  held_ = {};  // Its buffer can then be used again.
  held_ = file_->read(offset, file_->disk() ? std::max(least, read_step_bytes) : SIZE_MAX);
  begin_ = offset;
}

std::string_view ByteWindow::lines_from(std::size_t offset) {
  for (std::string_view text = from(offset);; text = from(offset, 2 * text.size())) {
    if (offset + text.size() >= file_->size()) return text;
    // A last CR may be half of a CRLF.
    const std::size_t last =
        text.substr(0, text.size() - (text.ends_with('\r') ? 1 : 0)).find_last_of("\r\n");
    if (last != std::string_view::npos) return text.substr(0, last + 1);
    if (text.size() > max_line_bytes) return text;
  }
}

std::size_t ByteWindow::find(std::string_view wanted, std::size_t offset, std::size_t limit) {
  for (std::string_view text;
       offset < limit && (text = from(offset, wanted.size())).size() >= wanted.size();) {
    if (const std::size_t at = text.find(wanted); at != std::string_view::npos)
      return offset + at < limit ? offset + at : std::string_view::npos;
    offset += text.size() - wanted.size() + 1;
  }
  return std::string_view::npos;
}

std::size_t find_in_file(const FileBytes& file, std::string_view wanted, std::size_t offset,
                         const std::function<bool(ByteWindow&, std::size_t)>& suits) {
  const std::shared_ptr<Rank> rank = file.rank();
  const RowRange own = even_share(rank.get(), file.size() - std::min(offset, file.size()));
  ByteWindow window(file);
  std::size_t at = window.find(wanted, offset + own.first, offset + own.end());
  while (at != std::string_view::npos && suits && !suits(window, at))
    at = window.find(wanted, at + 1, offset + own.end());
  return std::ranges::min(all_values(rank.get(), at));
}

HeldBytes head_of(const FileBytes& file) {
  return file.read(0, file.disk() ? max_line_bytes + (16 << 10) : SIZE_MAX);
}

}  // namespace nearglow

#include "packed/page_writer.h"

#include <cstring>

namespace nearglow {

void PageWriter::add(const LooseTile& tile) {
  constexpr std::size_t word_bytes = sizeof(std::uint32_t);
  const unsigned words = tile.header.words_before(tile_fields);
  const std::size_t headers_bytes = (info_.tiles + 1) * sizeof(TileHeader);
  if (page_ && (info_.tiles == most_tiles_ || headers_bytes + words * word_bytes > first_word_ * word_bytes))
    close_page();
  if (!page_) {
    page_ = store_->allocate();
    first_word_ = Page::size_words - words_per_bit;  // A BitStream reads past its end.
    std::memset(&page_->bytes[first_word_ * word_bytes], 0, words_per_bit * word_bytes);
  }

  first_word_ -= words;
  std::memcpy(&page_->bytes[first_word_ * word_bytes], tile.words.data(), words * word_bytes);
  auto* header = reinterpret_cast<TileHeader*>(page_->bytes.data()) + info_.tiles++;
  std::memcpy(header, &tile.header, sizeof *header);
  header->first_word = static_cast<std::uint16_t>(first_word_);

  info_.bounds.add(Bounds{header->min, header->max, header->points});
  info_.least_row = std::min(info_.least_row, header->bases[row_field]);
  info_.most_row = std::max(info_.most_row, header->most_row());
}

void PageWriter::close_page() {
  std::fill(&page_->bytes[info_.tiles * sizeof(TileHeader)],
            &page_->bytes[first_word_ * sizeof(std::uint32_t)], std::byte{0});
  info_.stored = store_->add(std::move(page_), level_);
  closed_.push_back(std::exchange(info_, {}));
}

std::vector<PageInfo> PageWriter::finish() {
  if (page_) close_page();
  return std::move(closed_);
}

}  // namespace nearglow

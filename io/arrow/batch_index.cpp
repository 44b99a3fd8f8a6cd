// The footer of an IPC file and the header of each batch are FlatBuffers, as File.fbs and Message.fbs define
// them.

#include "io/arrow/batch_index.h"

#include "io/limits.h"
#include "io/little_endian.h"

namespace nearglow {
namespace {

/// A table in a FlatBuffer. Every access is checked against the bytes.
struct FlatTable {
  std::string_view bytes;
  std::size_t at = 0;

  static FlatTable root_of(std::string_view bytes) {
    return {bytes, little_endian_at<std::uint32_t>(bytes, 0)};
  }

  /// Where a field lies, or 0 if it has its default.
  std::size_t field(std::size_t index) const {
    const std::size_t vtable = at - little_endian_at<std::int32_t>(bytes, at);
    const std::size_t entry = 4 + 2 * index;
    if (entry >= little_endian_at<std::uint16_t>(bytes, vtable)) return 0;
    const auto offset = little_endian_at<std::uint16_t>(bytes, vtable + entry);
    return offset == 0 ? 0 : at + offset;
  }

  /// Where the table or vector lies that a field refers to.
  std::size_t target(std::size_t index) const {
    const std::size_t place = field(index);
    if (place == 0) throw Error("its footer or a batch's header is incomplete");
    return place + little_endian_at<std::uint32_t>(bytes, place);
  }
};

Row rows_in_message(std::string_view message) {
  constexpr std::size_t header_field = 2;
  constexpr std::size_t length_field = 0;
  // Its size comes first, and since Arrow 0.15 a marker before that.
  const bool has_marker = little_endian_at<std::int32_t>(message, 0) == -1;
  const FlatTable root =
      FlatTable::root_of(message.substr(std::min<std::size_t>(has_marker ? 8 : 4, message.size())));
  const std::size_t length = FlatTable{root.bytes, root.target(header_field)}.field(length_field);
  return length == 0 ? 0 : little_endian_at<Row>(root.bytes, length);
}

}  // namespace

std::vector<Row> rows_of_batches(const FileBytes& file) {
  constexpr std::size_t tail_bytes = 10;  // The footer's size, and "ARROW1".
  constexpr std::size_t batches_field = 3;
  constexpr std::size_t entry_bytes = 24;  // An offset, and the sizes of the header and the body.
  const auto footer_bytes = little_endian_at<std::uint32_t>(file.read(file.size() - tail_bytes).view, 0);
  const HeldBytes footer = file.read(file.size() - tail_bytes - footer_bytes, footer_bytes);
  const std::size_t list = FlatTable::root_of(footer.view).target(batches_field);
  std::vector<Row> rows;
  for (std::size_t batch = 0; batch < little_endian_at<std::uint32_t>(footer.view, list); ++batch) {
    const std::size_t entry = list + 4 + batch * entry_bytes;
    const std::size_t header_bytes = little_endian_at<std::uint32_t>(footer.view, entry + 8);
    rows.push_back(rows_in_message(
        file.read(little_endian_at<std::uint64_t>(footer.view, entry), std::min(header_bytes, max_line_bytes))
            .view));
  }
  return rows;
}

}  // namespace nearglow

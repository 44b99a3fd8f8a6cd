#include "io/hdf5/chunked_table.h"

#include <algorithm>

#include "core/tiles.h"
#include "dataset/cells.h"
#include "dataset/column_names.h"
#include "dataset/number.h"
#include "io/bytes/file_error.h"
#include "io/hdf5/chunks.h"

namespace nearglow {

ChunkedTable::ChunkedTable(SharedBytes bytes, std::string file_name, Hdf5Array array, std::size_t row_rank)
    : bytes_(std::move(bytes)), file_name_(std::move(file_name)), array_(std::move(array)) {
  const std::vector<std::uint64_t> shape = array_.table_shape();
  rows_ = item_count(std::span(shape).first(row_rank));
  width_ = item_count(std::span(shape).subspan(row_rank));
  rows_per_index_ = std::max<Row>(item_count(std::span(shape).subspan(1, row_rank - 1)), 1);
  names_ = distinct_names(std::vector<std::string>(width_ * array_.type.fields.size()));
  choose_blocks(row_rank);
}

void ChunkedTable::choose_blocks(std::size_t row_rank) {
  std::vector<std::uint64_t> chunk = array_.chunk_shape;
  if (array_.is_transposed) std::ranges::reverse(chunk);
  const std::size_t item_bytes = array_.type.size_bytes;
  // Small chunks are read several at a time. Texts are slow to read, and a block of them must be quick enough
  // for a tooltip.
  const bool has_pointers =
      std::ranges::count(array_.type.fields, Hdf5Field::Text::pointer, &Hdf5Field::text) > 0;
  constexpr std::size_t least_block_bytes = 4 << 10;
  constexpr std::size_t library_cache_bytes = 512 << 10;
  const std::size_t chunk_bytes = chunk.empty() ? 0 : item_count(chunk) * item_bytes;
  const bool follows_chunks = chunk_bytes >= (has_pointers ? library_cache_bytes : least_block_bytes);
  if (follows_chunks && chunk.size() <= 2 && row_rank == 1) {
    block_rows_ = chunk[0];
    block_width_ = chunk.size() == 2 ? chunk[1] : 1;
    unpacks_chunks_ = has_usual_filters(array_);
    return;
  }
  block_width_ = std::max<std::size_t>(width_, 1);
  const std::size_t index_bytes = rows_per_index_ * block_width_ * item_bytes;
  const Row step = chunk.empty() || (has_pointers && !follows_chunks) ? 1 : chunk[0];
  const std::size_t block_bytes = has_pointers ? least_block_bytes : 16 * least_block_bytes;
  block_rows_ = std::max<Row>(block_bytes / index_bytes / step, 1) * step * rows_per_index_;
}

ColumnInfo ChunkedTable::info(std::size_t column) const {
  return info_of(array_.type.fields[column % array_.type.fields.size()].column);
}

std::vector<Row> ChunkedTable::batch_starts() const {
  const Row unit_rows = divide_up(8 * table_batch_rows, block_rows_) * block_rows_;
  std::vector<Row> starts(divide_up(rows_, unit_rows) + 1);
  for (std::size_t unit = 0; unit < starts.size(); ++unit) {
    starts[unit] = std::min(unit * unit_rows, rows_);
  }
  return starts;
}

std::vector<Row> ChunkedTable::quick_rows(std::size_t most) const {
  if (!kept_.empty() || most == 0) return Table::quick_rows(most);
  // Each unit costs its chunks, however few of its rows are read.
  constexpr std::size_t most_units = 64;
  constexpr std::size_t least_rows_per_unit = 256;
  const std::vector<Row> starts = batch_starts();
  const std::size_t units =
      std::clamp<std::size_t>(std::min(starts.size() - 1, most / least_rows_per_unit), 1, most_units);
  return leading_rows(starts, units, most / units);
}

std::size_t ChunkedTable::blocks_across() const {
  return divide_up(width_, block_width_);
}

std::size_t ChunkedTable::begin_keeping() {
  kept_.resize(divide_up(rows_, block_rows_) * blocks_across());
  return kept_.size();
}

void ChunkedTable::keep(std::size_t block) {
  kept_[block] = std::make_shared<const Buffer<char>>(decode(block));
}

/// It is laid out as the file is. Even at the array's edge, each of its rows has `block_width_` items, or if
/// it is transposed each of its columns has `block_rows_`.
Buffer<char> ChunkedTable::decode(std::size_t block) const {
  Hdf5Lock::blame(file_name_);
  const std::vector<std::uint64_t> shape = array_.table_shape();
  std::vector<hsize_t> start(shape.size());
  std::vector<hsize_t> size(shape.begin(), shape.end());
  start[0] = block / blocks_across() * block_rows_ / rows_per_index_;
  size[0] = std::min<hsize_t>(block_rows_ / rows_per_index_, size[0] - start[0]);
  std::size_t spare_items = 0;
  if (block_width_ != width_) {
    start[1] = block % blocks_across() * block_width_;
    size[1] = std::min<std::size_t>(block_width_, width_ - start[1]);
    spare_items = block_width_ - size[1];
  }
  if (array_.is_transposed) {
    spare_items = block_rows_ - size[0];
    std::ranges::reverse(start);
    std::ranges::reverse(size);
  }
  std::optional<Buffer<char>> chunk =
      unpacks_chunks_ ? unpack_chunk(array_, start, bytes_->size()) : std::nullopt;
  return chunk ? std::move(*chunk) : read_box(array_, start, size, spare_items);
}

template <class Item, class Load>
void ChunkedTable::read(std::span<const std::size_t> columns, Row first, std::span<Item> out,
                        const Load& load) const {
  bytes_->require_unchanged();
  const std::vector<Hdf5Field>& fields = array_.type.fields;
  const std::size_t item_bytes = array_.type.size_bytes;
  const auto block_at = [&](std::size_t index) {
    if (!kept_.empty()) return kept_[index];
    return cache_.get(index, [&] { return naming_errors(file_name_, [&] { return decode(index); }); });
  };
  const std::size_t row_step_bytes = (array_.is_transposed ? 1 : block_width_) * item_bytes;
  const std::size_t item_step_bytes = (array_.is_transposed ? block_rows_ : 1) * item_bytes;
  const Row rows = out.size() / std::max<std::size_t>(columns.size(), 1);
  for (Row done = 0, count = 0; done < rows; done += count) {
    const Row row = first + done;
    count = std::min(rows - done, block_rows_ - row % block_rows_);
    for (std::size_t slot = 0; slot < columns.size(); ++slot) {
      const std::size_t item = columns[slot] / fields.size();
      Hdf5Field field = fields[columns[slot] % fields.size()];
      field.column.stride_bytes = row_step_bytes;
      const Block block = block_at(row / block_rows_ * blocks_across() + item / block_width_);
      const char* const address = block->data() + row % block_rows_ * row_step_bytes +
                                  item % block_width_ * item_step_bytes + field.column.offset_bytes;
      load(address, field, out.subspan(done * columns.size() + slot, count * columns.size() - slot));
    }
  }
}

void ChunkedTable::read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const {
  read(columns, first, out,
       [step = columns.size()](const char* address, const Hdf5Field& field, std::span<Cell> cells) {
         if (field.text == Hdf5Field::Text::no) return load_cells(address, field.column, cells, step);
         for (std::size_t row = 0; row * step < cells.size(); ++row) {
           cells[row * step] = field.text_at(address + row * field.column.stride_bytes);
         }
       });
}

void ChunkedTable::read_numbers(std::span<const std::size_t> columns, Row first,
                                std::span<double> out) const {
  read(columns, first, out,
       [step = columns.size()](const char* address, const Hdf5Field& field, std::span<double> numbers) {
         if (field.text == Hdf5Field::Text::no) return load_numbers(address, field.column, numbers, step);
         for (std::size_t row = 0; row * step < numbers.size(); ++row) {
           numbers[row * step] = parse_number(field.text_at(address + row * field.column.stride_bytes), '.')
                                     .value_or(not_a_number);
         }
       });
}

}  // namespace nearglow

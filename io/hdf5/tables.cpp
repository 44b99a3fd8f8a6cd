#include "io/hdf5/tables.h"

#include <algorithm>

#include "core/text.h"
#include "io/arrays/selection.h"
#include "io/bytes/file_error.h"
#include "io/encoding.h"
#include "io/hdf5/chunked_table.h"
#include "io/limits.h"

namespace nearglow {
namespace {

std::uint64_t cache_bytes_for(const MemoryBudgets& budgets) {
  return budgets.most_bytes_kept() / 3;
}

/// The columns of an array that lies in one run, each of whose `rows` has `width` items.
std::vector<BinaryColumn> binary_columns(const Hdf5Array& array, std::uint64_t offset_bytes, Row rows,
                                         std::size_t width) {
  const std::size_t item_bytes = array.type.size_bytes;
  std::vector<BinaryColumn> columns;
  for (std::size_t item = 0; item < width; ++item) {
    for (const Hdf5Field& field : array.type.fields) {
      BinaryColumn& column = columns.emplace_back(field.column);
      column.offset_bytes += offset_bytes + item * (array.is_transposed ? rows : 1) * item_bytes;
      column.stride_bytes = (array.is_transposed ? 1 : width) * item_bytes;
    }
  }
  return columns;
}

}  // namespace

Hdf5Tables::Hdf5Tables(SharedBytes bytes, const LoadOptions& options)
    : bytes_(std::move(bytes)),
      file_name_(options.file_name),
      room_bytes_(options.most_bytes_kept),
      budgets_(options.budgets.value_or(MemoryBudgets())) {
  BlockCache::set_limit(BlockCache::Pool::genes, cache_bytes_for(budgets_));
  BlockCache::set_limit(BlockCache::Pool::chunks, cache_bytes_for(budgets_));
}

std::shared_ptr<const Table> Hdf5Tables::table_of(const Hdf5Array& array, std::size_t row_rank) {
  const std::vector<std::uint64_t> shape = array.table_shape();
  if (shape.size() < row_rank) throw Unreadable(excerpt(array.node.path()) + " is a single value");
  const Row rows = item_count(std::span(shape).first(row_rank));
  const std::uint64_t width = item_count(std::span(shape).subspan(row_rank));
  require_column_count(item_count({{width, array.type.fields.size()}}));
  for (const std::string& name : array.type.skipped) {
    leave_out(excerpt(array.node.path() + '.' + name) + " holds neither numbers nor text");
  }

  if (array.lies_in_one_run()) {
    const std::uint64_t offset_bytes = array.offset_bytes.value_or(0);
    if (static_cast<double>(offset_bytes) + array.unpacked_bytes() > static_cast<double>(bytes_->size()))
      throw Error("it ends within " + excerpt(array.node.path()));
    return std::make_shared<BinaryTable>(bytes_, binary_columns(array, offset_bytes, rows, width), rows);
  }
  unpacked_bytes_ += array.unpacked_bytes();
  const double chunk_bytes =
      static_cast<double>(item_count(array.chunk_shape)) * static_cast<double>(array.type.size_bytes);
  naming_part(excerpt(array.node.path()),
              [&] { require_packing_ratio(std::max(unpacked_bytes_, chunk_bytes), bytes_->size()); });
  return chunked_.emplace_back(std::make_shared<ChunkedTable>(bytes_, file_name_, array, row_rank));
}

std::shared_ptr<const Table> Hdf5Tables::lazy_table_of(const Hdf5Array& array) {
  const std::size_t before = chunked_.size();
  std::shared_ptr<const Table> table = table_of(array);
  chunked_.resize(before);
  return table;
}

std::vector<ColumnSource> Hdf5Tables::columns_of(const Hdf5Array& array, std::string_view name) {
  const std::shared_ptr<const Table> table = table_of(array);
  return column_sources(table,
                        array_column_names(to_utf8(name), item_count(std::span(array.shape).subspan(1)),
                                           array.described().fields));
}

void Hdf5Tables::unless_unreadable(const std::function<void()>& read) {
  try {
    read();
  } catch (const Unreadable& fault) {
    leave_out(fault.what());
  }
}

void Hdf5Tables::finish(Contents& contents, const ProgressRange& progress) {
  note_left_out(contents.notes);
  // With no room for the chunks of one row, an export would decode each of them again for every batch.
  std::uint64_t band_bytes = 0;
  for (const std::shared_ptr<ChunkedTable>& table : chunked_) {
    band_bytes += table->band_bytes();
  }
  if (const std::uint64_t wanted = std::min(2 * band_bytes, budgets_.host_bytes / 2);
      wanted > cache_bytes_for(budgets_))
    BlockCache::set_limit(BlockCache::Pool::chunks, wanted);
  if (!bytes_->disk()) unpack(progress);
}

void Hdf5Tables::note_left_out(std::vector<std::string>& notes) const {
  constexpr std::size_t most_notes = 3;
  for (const std::string& why : std::span(left_out_).first(std::min(left_out_.size(), most_notes))) {
    notes.push_back("left out: " + why);
  }
  if (left_out_.size() > most_notes)
    notes.push_back("left out " + counted(left_out_.size() - most_notes, "more object"));
}

void Hdf5Tables::unpack(const ProgressRange& progress) {
  std::vector<std::pair<ChunkedTable*, std::size_t>> blocks;
  std::uint64_t kept_bytes = 0;
  for (const std::shared_ptr<ChunkedTable>& table : chunked_) {
    if (table->unpacked_bytes() > room_bytes_ - kept_bytes) continue;
    kept_bytes += table->unpacked_bytes();
    require_host_memory(kept_bytes, 1, "its unpacked contents");
    for (std::size_t block = 0, count = table->begin_keeping(); block < count; ++block) {
      blocks.emplace_back(table.get(), block);
    }
  }
  in_parallel(blocks.size(), 1, progress,
              [&](std::size_t i, std::size_t) { blocks[i].first->keep(blocks[i].second); });
}

}  // namespace nearglow

#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "io/hdf5/array.h"
#include "io/hdf5/block_cache.h"

namespace nearglow {

/// An array that cannot be read straight from the file's bytes. It is cut into a grid of blocks, which are
/// its chunks where those suit, and only the blocks with the wanted rows and columns are decoded.
class ChunkedTable final : public Table {
 public:
  ChunkedTable(SharedBytes bytes, std::string file_name, Hdf5Array array, std::size_t row_rank);

  Row rows() const override { return rows_; }
  /// The columns' numbers, since its user names them.
  const std::vector<std::string>& names() const override { return names_; }
  ColumnInfo info(std::size_t column) const override;
  bool is_on_disk() const override { return bytes_->disk().has_value(); }
  std::vector<Row> batch_starts() const override;
  std::vector<Row> quick_rows(std::size_t most) const override;
  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override;
  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override;

  std::uint64_t unpacked_bytes() const { return rows_ * width_ * array_.type.size_bytes; }
  /// Of the blocks that one row has a part in.
  std::uint64_t band_bytes() const { return std::min(block_rows_, rows_) * width_ * array_.type.size_bytes; }
  /// Returns the number of blocks. Each must be given to `keep`, on any thread, before the table is read.
  std::size_t begin_keeping();
  void keep(std::size_t block);

 private:
  void choose_blocks(std::size_t row_rank);
  Buffer<char> decode(std::size_t block) const;
  std::size_t blocks_across() const;

  template <class Item, class Load>
  void read(std::span<const std::size_t> columns, Row first, std::span<Item> out, const Load& load) const;

  SharedBytes bytes_;
  std::string file_name_;
  Hdf5Array array_;
  Row rows_ = 0;
  std::size_t width_ = 0;   ///< In items.
  Row rows_per_index_ = 1;  ///< Of the array's first dimension.
  Row block_rows_ = 1;
  std::size_t block_width_ = 1;
  bool unpacks_chunks_ = false;
  std::vector<std::string> names_;
  std::vector<Block> kept_;
  BlockCache cache_{BlockCache::Pool::chunks};
};

}  // namespace nearglow

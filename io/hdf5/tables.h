#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/progress_range.h"
#include "io/arrays/gathered_table.h"
#include "io/formats.h"
#include "io/hdf5/array.h"

namespace nearglow {

class ChunkedTable;

/// Makes the tables of one file's arrays, and collects what had to be left out.
class Hdf5Tables {
 public:
  Hdf5Tables(SharedBytes bytes, const LoadOptions& options);

  /// The first `row_rank` dimensions are flattened into rows. Each field of each item of a row is a column.
  std::shared_ptr<const Table> table_of(const Hdf5Array& array, std::size_t row_rank = 1);
  /// The same, for an array that is never unpacked as a whole.
  std::shared_ptr<const Table> lazy_table_of(const Hdf5Array& array);

  /// The columns of table_of, named after `name`.
  std::vector<ColumnSource> columns_of(const Hdf5Array& array, std::string_view name);

  /// Calls `read`, and notes what it finds Unreadable.
  void unless_unreadable(const std::function<void()>& read);
  void leave_out(std::string why) { left_out_.push_back(std::move(why)); }
  const std::vector<std::string>& left_out() const { return left_out_; }

  /// Unpacks the tables of a file that is in memory, as far as there is room, and adds the notes.
  void finish(Contents& contents, const ProgressRange& progress);

  const SharedBytes& bytes() const { return bytes_; }
  const std::string& file_name() const { return file_name_; }

 private:
  void note_left_out(std::vector<std::string>& notes) const;
  void unpack(const ProgressRange& progress);

  SharedBytes bytes_;
  std::string file_name_;
  std::uint64_t room_bytes_;  ///< For tables that are unpacked as a whole.
  MemoryBudgets budgets_;
  double unpacked_bytes_ = 0;
  std::vector<std::shared_ptr<ChunkedTable>> chunked_;
  std::vector<std::string> left_out_;
};

}  // namespace nearglow

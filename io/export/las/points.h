#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/progress_range.h"
#include "core/row_set.h"
#include "io/las/table.h"
#include "io/sets/joined_table.h"

namespace nearglow {

/// What a LAS or LAZ export is made of.
class LasPoints {
 public:
  virtual ~LasPoints() = default;

  virtual const LasEnvelope& envelope() const = 0;
  /// The rows to write.
  virtual const RowSet& rows() const = 0;
  /// The uncompressed records of some of them, ascending. Many threads may call it at once.
  virtual std::string records_of(std::span<const Row> rows) = 0;
  /// What the export lacks. Complete once every row's record has been made.
  virtual std::vector<std::string> notes() const = 0;
};

/// The records of `file`, which is the stored table of `records`, as they are. The arguments must outlive it.
std::unique_ptr<LasPoints> copied_las_points(const LasTable& file, const Records& records,
                                             const RowSet& rows);

/// The records of a set's files, with their values unchanged. Null unless all that have some of `rows` are
/// LAS or LAZ. Throws an Error if one file cannot hold them.
std::unique_ptr<LasPoints> merged_las_points(const JoinedTable& files, const Records& records,
                                             const RowSet& rows, const ProgressRange& progress);

/// The records of some ascending rows of a table, as the one LAS or LAZ file that they lie in stores them.
std::string stored_las_records(const Table& table, std::span<const Row> rows);

/// What an export of the source's own records lacks, if it has the header of `file`.
std::vector<std::string> notes_on_copy(const LasTable& file, const Records& records, const RowSet& rows);

/// Records of position and colour, for those of `rows` that have a position. `records` must outlive it.
std::unique_ptr<LasPoints> new_las_points(const Records& records, const RowSet& rows,
                                          const ProgressRange& progress);

/// The note that names the row number and every column that is not among `kept`.
std::string note_on_lost_columns(std::string_view reason, const Table& table,
                                 std::span<const std::size_t> kept);

}  // namespace nearglow

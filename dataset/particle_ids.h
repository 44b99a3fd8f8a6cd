#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/buffer.h"
#include "core/progress_range.h"
#include "core/row_set.h"
#include "core/shards.h"
#include "dataset/table.h"

/// What makes a row of one frame the same particle as a row of another.
namespace nearglow {

class ShardedTable;

/// An integer id itself, or a hash of any other.
using ParticleId = std::uint64_t;

/// Sorted ids, behind a bitmap that answers nearly every lookup by itself, and every one if they are dense.
class IdSet {
 public:
  explicit IdSet(std::vector<ParticleId> ids);

  /// Ascending, and all different.
  const std::vector<ParticleId>& list() const { return ids_; }

  bool contains(ParticleId id) const {
    const bool may = bitmap_.contains(std::min<Row>((id - least_) >> shift_, bitmap_.rows() - 1));
    return shift_ == 0 ? may : may && search(id);
  }

 private:
  bool search(ParticleId id) const;

  std::vector<ParticleId> ids_;
  ParticleId least_ = 0;
  int shift_ = 0;
  RowSet bitmap_{1};  ///< Its last bit is 0, and stands for all ids beyond the range, which spares a branch.
};

/// Null stands for none.
using SharedIds = std::shared_ptr<const IdSet>;

SharedIds ids_from(std::vector<ParticleId> ids);
SharedIds united(const SharedIds& one, const SharedIds& other);

/// The ids of one frame's rows. Those of a sharded table stay with the ranks.
class ParticleIds {
 public:
  /// Each row's number is its id.
  explicit ParticleIds(Row rows) : rows_(rows) {}
  /// With no `id_column` too. A row whose cell is missing goes by its number.
  ParticleIds(const Table& table, std::optional<std::size_t> id_column, const ProgressRange& progress);

  Row rows() const { return rows_; }
  /// In this process.
  std::size_t bytes() const { return (shards_ ? shards_.first() : *this).ids_.size() * sizeof(ParticleId); }
  ParticleId id_of(Row row) const {
    return counts_up_ ? first_ + row : shards_ ? sharded_id_of(row) : ids_[row];
  }
  /// Whether each id is one more than the last.
  bool counts_up() const { return counts_up_; }
  bool has_repeats() const;

  /// Whether it is plain at once that each row is the same particle in both, and with the same rank.
  bool is_like(const ParticleIds& other) const;

  /// The row of each of a few ids, unless this frame lacks it. `likely_rows`, if any, are tried first.
  std::vector<std::optional<Row>> rows_of(std::span<const ParticleId> ids,
                                          std::span<const Row> likely_rows = {}) const;

  /// The ids of `rows`, and the `absent` ones.
  SharedIds ids_of(const RowSet& rows, const SharedIds& absent) const;

  RowSet rows_in(const IdSet& ids) const;

  struct Members {
    SharedRows rows;
    SharedIds absent;  ///< Those that this frame lacks.
  };
  Members members_of(const IdSet& ids) const;

 private:
  friend class ParticleIdReader;

  // In sharded_ids.cpp.
  void read_on_ranks(const ShardedTable& table, std::optional<std::size_t> id_column,
                     const ProgressRange& progress);
  ParticleId sharded_id_of(Row row) const;
  bool have_sharded_repeats() const;
  RowSet sharded_rows_in(const IdSet& ids) const;
  std::vector<std::optional<Row>> sharded_rows_of(std::span<const ParticleId> ids,
                                                  std::span<const Row> likely_rows) const;
  std::vector<ParticleId> sharded_ids_of(const RowSet& rows) const;

  Row rows_;
  ParticleId first_ = 0;
  bool counts_up_ = true;
  Buffer<ParticleId> ids_;  ///< Empty if they count up, or are sharded.
  Sharded<const ParticleIds> shards_;
};

/// Makes ParticleIds of the numbers that another pass over the table reads along with its own.
class ParticleIdReader {
 public:
  /// `table` must outlive the reader.
  ParticleIdReader(const Table& table, std::size_t id_column);

  std::size_t column() const { return column_; }

  /// Takes the id column's numbers from row `first` on. Many threads may call it at once. A batch may come
  /// again, but must not overlap another.
  void add(Row first, std::span<const double> numbers);

  /// Reads the column itself, unless every row was added. It ends the reader.
  ParticleIds finish(const ProgressRange& progress);

 private:
  struct Batch {
    Row rows;
    bool counts_up;  ///< From the first row's id. Such a batch is not stored.
  };

  const Table* table_;
  std::size_t column_;
  ParticleIds particles_;
  std::mutex adding_;
  std::map<Row, Batch> batches_;  ///< By their first rows.
};

using SharedParticleIds = std::shared_ptr<const ParticleIds>;

/// The column that is named like a particle's id, such as "id" or "ParticleIDs".
std::optional<std::size_t> id_column_of(const Table& table);

}  // namespace nearglow

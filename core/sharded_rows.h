#pragma once

#include "core/row_set.h"
#include "core/shards.h"

namespace nearglow {

/// What rank 0 has of a RowSet whose bits lie with the ranks. It never changes.
class ShardedRows {
 public:
  explicit ShardedRows(Sharded<const RowSet> shards);

  const Sharded<const RowSet>& shards() const { return shards_; }
  const SharedShares& shares() const { return shards_.shares(); }

  /// As RowSet's functions.
  Row count() const { return counts_before_.back(); }
  std::vector<Row> list(Row first, Row last, std::size_t most) const;
  std::vector<Row> members_at(const std::vector<Row>& places) const;
  RowSet combined(RowSet::Operation operation, const RowSet& other) const;

  /// The whole set, in this process.
  RowSet gathered() const;

 private:
  Sharded<const RowSet> shards_;
  std::vector<Row> counts_before_;  ///< For each rank, the members that lower ranks have. Then all members.
};

/// The set whose shards these are.
inline RowSet joined_rows(Sharded<const RowSet> shards) {
  return RowSet(std::make_shared<const ShardedRows>(std::move(shards)));
}

/// A set's shards. If rank 0 has it whole, it is sent out first. Null gives none.
Sharded<const RowSet> shards_of(const RowSet* rows, const SharedShares& shares);

/// The same set with its bits on the ranks. Null stays null.
SharedRows scattered(const SharedRows& rows, const SharedShares& shares);

}  // namespace nearglow

#pragma once

#include <memory>
#include <vector>

#include "core/ranks.h"

/// Objects that are divided among the ranks by their rows. A shard is an ordinary object, whose rows are
/// numbered from 0.
namespace nearglow {

/// This process's shards. Any thread may call these. find_shard gives null for one that is not there.
std::shared_ptr<void> find_shard(ShardId id);
void keep_shard(ShardId id, std::shared_ptr<void> shard);
void drop_shard(ShardId id);
/// The newest go first.
void drop_all_shards();

/// A procedure's parameter, which on each rank refers to that rank's shard.
template <class Object>
struct Shard {
  ShardId id = 0;

  std::shared_ptr<Object> get() const { return std::static_pointer_cast<Object>(find_shard(id)); }
  Object& operator*() const { return *get(); }
  Object* operator->() const { return get().get(); }

  void keep(const std::shared_ptr<Object>& object) const {
    keep_shard(id, std::const_pointer_cast<std::remove_const_t<Object>>(object));
  }
};

/// Owns a new ShardId on rank 0. Its shards live as long as it does.
class ShardOwner {
 public:
  explicit ShardOwner(Ranks& ranks);
  ShardOwner(const ShardOwner&) = delete;
  ShardOwner& operator=(const ShardOwner&) = delete;
  ~ShardOwner() { ranks_.release(id_); }

  Ranks& ranks() const { return ranks_; }
  ShardId id() const { return id_; }

 private:
  Ranks& ranks_;
  ShardId id_;
};

/// Cuts `count` items into `parts` runs whose lengths differ by at most 1, and gives each one's start and
/// then `count`. The first is empty only if all are.
std::vector<Row> even_starts(Row count, int parts);

inline RowRange range_at(std::span<const Row> starts, int part) {
  return {starts[part], starts[part + 1] - starts[part]};
}

/// A rank's even share of `count` items, or all if `rank` is null.
inline RowRange even_share(const Rank* rank, Row count) {
  return rank != nullptr ? range_at(even_starts(count, rank->count), rank->number) : RowRange{0, count};
}

/// Which rank has which rows of a set. It exists on rank 0, and tells each rank its own range.
class Shares : public ShardOwner {
 public:
  /// Each rank's first row, and then the number of rows. With none, no rank has any.
  explicit Shares(Ranks& all_ranks, std::vector<Row> starts = {});

  const std::vector<Row>& starts() const { return starts_; }
  int count() const { return ranks().count(); }
  Row rows() const { return starts_.back(); }
  RowRange of(int rank) const { return range_at(starts_, rank); }
  /// The most rows that a rank has.
  Row largest() const;

 private:
  std::vector<Row> starts_;
};

using SharedShares = std::shared_ptr<const Shares>;

/// Rank 0's handle on an object of which each rank has a shard, or on none. Copies share it.
template <class Object>
class Sharded {
 public:
  Sharded() = default;
  /// The ranks have yet to keep() their shards.
  explicit Sharded(SharedShares shares)
      : shares_(std::move(shares)), owner_(std::make_shared<ShardOwner>(shares_->ranks())) {}

  explicit operator bool() const { return owner_ != nullptr; }
  const SharedShares& shares() const { return shares_; }

  // NOLINTNEXTLINE(google-explicit-constructor): it is passed to procedures as this.
  operator Shard<Object>() const { return {owner_ ? owner_->id() : 0}; }

  /// Rank 0's own shard, which has the first rows.
  Object& first() const { return *Shard<Object>(*this); }

 private:
  SharedShares shares_;
  std::shared_ptr<const ShardOwner> owner_;
};

/// Those of some rows of the whole set that lie in a share, in their order, numbered from its first.
std::vector<Row> rows_in_share(std::span<const Row> rows, RowRange share);

/// Undoes that: given each rank's `width` items for each of its rows, gives them in the order of `rows`.
template <class Item>
std::vector<Item> in_order_of(std::span<const Row> rows, const Shares& shares,
                              std::vector<std::vector<Item>> of_ranks, std::size_t width = 1) {
  const std::vector<Row>& starts = shares.starts();
  std::vector<std::size_t> taken(of_ranks.size());
  std::vector<Item> items;
  items.reserve(rows.size() * width);
  for (const Row row : rows) {
    const auto rank = std::ranges::upper_bound(starts, row) - starts.begin() - 1;
    for (std::size_t i = 0; i < width; ++i) {
      items.push_back(std::move(of_ranks.at(rank).at(taken[rank]++)));
    }
  }
  return items;
}

/// Each rank's items, one rank after another.
template <class Item>
std::vector<Item> concatenated(std::vector<std::vector<Item>> of_ranks) {
  std::vector<Item> items;
  for (std::vector<Item>& some : of_ranks) {
    items.insert(items.end(), std::make_move_iterator(some.begin()), std::make_move_iterator(some.end()));
  }
  return items;
}

}  // namespace nearglow

#pragma once

#include "app/workspace/row_style.h"
#include "dataset/source.h"

namespace nearglow {

struct CloudShard;

/// Rank 0's view of points that lie on the engines of all ranks. Each rank has a Cloud of its own rows, and
/// every answer is merged from theirs: the last stage of the reduction, after warp, block and grid.
class ShardedPoints final : public PointSet {
 public:
  /// `source` must be sharded. `backend` is that of rank 0. Throws OutOfMemory.
  ShardedPoints(Backend backend, const SourceInfo& source, double seconds);

  PointSetInfo info() const override { return info_; }
  /// The canvas must be in host memory, and the form must not be Form::sums.
  PassResult pass(const Pass& pass) override;
  std::vector<Candidate> collect(const Metric& metric, Candidate limit, std::size_t most) override;
  PointArray gather(const RowsToGather& rows) override;
  RowSet select(const Region& region) override;
  /// A Style's arrays are in one process, so this throws. restyle() takes its place.
  void set_style(const Style& style) override;
  void build_index(const Bounds& robust_bounds, double seconds) override;
  bool drop_index() override;
  bool without_waiting(const std::function<void()>& work) override;

  // As the functions of Cloud.
  void restyle(const RowStyle& style);
  void update(double seconds);
  void replace_source(const SourceInfo& source, double seconds);
  RowSet placed_rows() const;
  Bounds bounds_of(const RowSet& rows) const;
  Bounds bounds() const;

  /// For a source with no table: a few rows of its extra column, and a table of all its rows as they are now.
  ExtraColumn extra_column(RowRange rows) const;
  std::shared_ptr<const Table> snapshot() const;

  /// What the engines have free in all, if each had as little as the fullest.
  std::uint64_t free_bytes() const;

  const Sharded<CloudShard>& shards() const { return shards_; }

 private:
  /// Ends the work of without_waiting().
  struct MustWait {};

  const Shares& shares() const { return *shards_.shares(); }
  void send_style(const RowStyle& style);
  void merge_infos(const std::vector<PointSetInfo>& infos);

  Sharded<CloudShard> shards_;
  PointSetInfo info_;
  std::optional<double> seconds_;  ///< The time of points that move.
  RowStyle style_;
  bool is_hurried_ = false;
};

}  // namespace nearglow

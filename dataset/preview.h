#pragma once

#include <condition_variable>
#include <mutex>

#include "core/projection.h"
#include "dataset/source.h"

namespace nearglow {

/// A sample of a file's points that grows while the file is read. Any thread may use it.
class PointSample {
 public:
  struct Layout {
    std::string format;
    std::vector<std::string> axis_names;
    bool has_colors = false;
    std::optional<Row> rows;  ///< Of the whole file, if they are known.
    std::vector<ColumnInfo> axis_infos;

    void add_axes(const Table& table, std::span<const std::size_t> columns);
  };

  PointSample(Layout layout, Row capacity);

  const Layout& layout() const { return layout_; }
  Row size() const;
  Row capacity() const { return rows_.size(); }

  /// Adds about one in `one_in` of the rows from `first` on, as far as there is room. `colors` has one for
  /// each row, or none.
  void add(Row first, const Positions& positions, std::span<const PackedColor> colors, double one_in = 1);

  /// The points so far, which stay as they are when more are added.
  static SharedSource source_of(const std::shared_ptr<const PointSample>& sample);

 private:
  Layout layout_;
  mutable std::mutex adding_;
  Row size_ = 0;
  Bounds bounds_;
  Buffer<Row> rows_;
  Buffer<Point> points_;
  Buffer<PackedColor> colors_;
};

/// Where a load and a window meet: the load gives it samples, and the window says what it is looking at.
class Preview {
 public:
  explicit Preview(Row most_points) : most_points_(most_points) {}

  Row most_points() const { return most_points_; }

  /// A sample that `is_stopgap` gives way to any other, and replaces none.
  void show(std::shared_ptr<const PointSample> sample, bool is_stopgap) {
    const std::scoped_lock lock(mutex_);
    if (!sample_ || !is_stopgap) sample_ = std::move(sample);
  }
  std::shared_ptr<const PointSample> sample() const {
    const std::scoped_lock lock(mutex_);
    return sample_;
  }

  void look_through(const Projection& projection) {
    const std::scoped_lock lock(mutex_);
    projection_ = projection;
  }
  std::optional<Projection> projection() const {
    const std::scoped_lock lock(mutex_);
    return projection_;
  }

  /// The window calls the first once it has shown points, and the second waits a moment for that.
  void mark_as_seen() {
    const std::scoped_lock lock(mutex_);
    is_seen_ = true;
    seen_.notify_all();
  }
  void wait_until_seen() {
    std::unique_lock lock(mutex_);
    seen_.wait_for(lock, std::chrono::milliseconds(500), [&] { return is_seen_; });
  }

 private:
  Row most_points_;
  std::condition_variable seen_;
  bool is_seen_ = false;
  mutable std::mutex mutex_;
  std::shared_ptr<const PointSample> sample_;
  std::optional<Projection> projection_;
};

}  // namespace nearglow

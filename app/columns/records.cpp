#include "app/columns/records.h"

#include "app/describe.h"
#include "io/stage.h"

namespace nearglow {
namespace {

class SceneTable final : public Table {
 public:
  SceneTable(const SceneChoice& scene, PointArray points)
      : scene_(scene), names_(column_names(scene)), points_(std::move(points)) {}

  Row rows() const override { return points_.positions().count; }
  const std::vector<std::string>& names() const override { return names_; }

  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override {
    read(columns, first, out, [](float coordinate) { return Cell(coordinate); });
  }

  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override {
    read(columns, first, out, [](float coordinate) { return double{coordinate}; });
  }

 private:
  template <class Item, class Convert>
  void read(std::span<const std::size_t> columns, Row row, std::span<Item> out,
            const Convert& convert) const {
    const Positions positions = points_.positions();
    const auto* coordinates = reinterpret_cast<const float*>(positions.axes[0]);
    for (auto next = out.begin(); next != out.end(); ++row) {
      for (const std::size_t column : columns) {
        *next++ = convert(coordinates[row * positions.dimensions + column]);
      }
    }
  }

  SceneChoice scene_;
  std::vector<std::string> names_;
  PointArray points_;
};

}  // namespace

Records records_of(const Subject& subject) {
  if (const Dataset* dataset = subject.dataset()) return {dataset->table, dataset->axes};
  std::vector<std::size_t> axes{0, 1, 2};
  axes.resize(subject.dimensions());
  return {std::make_shared<SceneTable>(*subject.scene(), subject.points().snapshot()), axes};
}

RowSet placed_rows(const Subject& subject) {
  const Dataset* dataset = subject.dataset();
  if (dataset == nullptr || dataset->bounds.points == subject.rows()) return RowSet::all_of(subject.rows());
  RowSet placed(subject.rows());
  Progress unwatched;
  in_parallel(subject.rows(), 64 << 10, Stage(unwatched), [&](Row first, Row last) {
    with_type(dataset->points.positions(), [&](const auto& points) {
      for (Row row = first; row < last; ++row) {
        if (is_finite(to_point(points[row]))) placed.add(row);
      }
    });
  });
  return placed;
}

}  // namespace nearglow

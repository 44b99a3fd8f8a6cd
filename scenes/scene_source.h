#pragma once

#include "dataset/source.h"
#include "scenes/scene.h"

namespace nearglow {

/// A built-in scene. Its points are a ScenePoints.
class SceneSource final : public Source {
 public:
  /// With `ranks`, each of them has a share of the rows.
  explicit SceneSource(const SceneChoice& chosen, Ranks* ranks = nullptr);
  /// One such share.
  SceneSource(SceneChoice chosen, RowRange rows);

  std::unique_ptr<PointSet> load(Engine& engine, double seconds) const override;
  void update(PointSet& points, double seconds) const override;
  Extent extent(PointSet& points) const override;
  ExtraColumn extra_column(PointSet& points, RowRange rows) const override;

  const SceneChoice choice;

 private:
  Row first_row_ = 0;
};

}  // namespace nearglow

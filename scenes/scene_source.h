#pragma once

#include "dataset/source.h"
#include "scenes/scene.h"

namespace nearglow {

/// A built-in scene. Its points are a ScenePoints.
class SceneSource final : public Source {
 public:
  explicit SceneSource(SceneChoice chosen);

  std::unique_ptr<PointSet> load(Engine& engine, double seconds) const override;
  void update(PointSet& points, double seconds) const override;
  Extent extent(PointSet& points) const override;
  ExtraColumn extra_column(PointSet& points, RowRange rows) const override;

  const SceneChoice choice;
};

}  // namespace nearglow

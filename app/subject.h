#pragma once

#include <memory>
#include <string>
#include <variant>

#include "app/engines.h"
#include "core/dataset.h"
#include "core/overview.h"

namespace nearglow {

using SharedDataset = std::shared_ptr<const Dataset>;

/// Where points come from: a built-in scene, or a file that has been read.
using Source = std::variant<SceneChoice, SharedDataset>;

/// A source whose points are on an engine: what the viewer shows and the commands search.
class Subject {
 public:
  /// A scene's points start where they are at `seconds`. Throws OutOfMemory.
  Subject(Engine& engine, Source source, double seconds);

  /// On the preferred engine, or on the CPU if the user left that open and the GPU has no room.
  static Subject on_best(Engines& engines, const Source& source, double seconds);

  Engine& engine() const { return *engine_; }
  PointSet& points() const { return *points_; }
  Row rows() const { return points_->positions().count; }
  int dimensions() const { return points_->positions().dimensions; }

  const Source& source() const { return source_; }
  /// One of these two is null.
  const SceneChoice* scene() const { return std::get_if<SceneChoice>(&source_); }
  const Dataset* dataset() const {
    return scene() != nullptr ? nullptr : std::get<SharedDataset>(source_).get();
  }

  /// Takes a fresh sample of the points.
  Overview overview() const;

  /// The file's or the scene's name, safe to show.
  std::string name() const;

  /// Why the points are not on the preferred engine, or nothing.
  const std::string& why_slower() const { return why_slower_; }

 private:
  Engine* engine_;
  Source source_;
  std::unique_ptr<PointSet> points_;
  std::string why_slower_;
};

}  // namespace nearglow

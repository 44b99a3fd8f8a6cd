#pragma once

#include <functional>
#include <memory>
#include <string>
#include <variant>

#include "app/workspace/engines.h"
#include "core/extent.h"
#include "dataset/dataset.h"
#include "scenes/scene.h"

namespace nearglow {

using SharedDataset = std::shared_ptr<const Dataset>;

/// Gives the cells of consecutive rows, in the one column that points with no file may have beside their
/// axes. Many threads may call it at once.
using ExtraColumn = std::function<void(Row first, std::span<Cell> cells)>;

/// Points in another program's memory.
struct Loan {
  Positions positions;
  bool is_live = false;  ///< Whether they may change between two frames.
  std::string name;
  std::vector<std::string> columns;  ///< The axes, and the extra one if there is one.
  ExtraColumn extra;
};

/// Where points come from: a built-in scene, a file that has been read, or a caller of the library.
using Source = std::variant<SceneChoice, SharedDataset, Loan>;

/// A source whose points are on an engine: what the viewer shows and the commands search.
class Cloud {
 public:
  /// A scene's points start where they are at `seconds`. Throws OutOfMemory.
  Cloud(Engine& engine, Source source, double seconds);

  /// On the preferred engine, or on the CPU if the user left that open and the GPU has no room.
  static Cloud on_best(Engines& engines, const Source& source, double seconds);

  Engine& engine() const { return *engine_; }
  PointSet& points() const { return *points_; }
  Row rows() const { return points_->info().count; }
  int dimensions() const { return points_->info().dimensions; }

  const Source& source() const { return source_; }
  /// All but one of these are null.
  const SceneChoice* scene() const { return std::get_if<SceneChoice>(&source_); }
  const Dataset* dataset() const {
    const auto* shared = std::get_if<SharedDataset>(&source_);
    return shared != nullptr ? shared->get() : nullptr;
  }
  const Loan* loan() const { return std::get_if<Loan>(&source_); }

  /// Whether the points are a scene's that has a clock.
  bool runs() const { return scene() != nullptr && scene()->moves(); }
  bool is_live() const { return loan() != nullptr && loan()->is_live; }

  /// Puts a scene's points where they are at a moment.
  void place(double seconds) const;

  /// A flame's points go on from where they are. The recipe must have as many transforms as the last.
  void set_recipe(SharedRecipe recipe) { std::get<SceneChoice>(source_).flame = std::move(recipe); }

  /// Live points are now here.
  void borrow(const Positions& positions);

  /// For these rows as they are now, and for as long as the result is kept. Null if there is no such column.
  ExtraColumn extra_column(Row first, Row count) const;

  /// Takes a fresh sample of the points.
  Extent extent() const;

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

#pragma once

#include <mutex>

#include "dataset/coloring.h"

namespace nearglow {

/// Appends a category, with a code and a colour that no other has. False if there are none left.
bool add_category(std::vector<Category>& categories, Category category);

/// Colours the frames of a trajectory alike: numbers over one range, and each category with one code. Many
/// threads may use it at once.
class HeldColoring {
 public:
  explicit HeldColoring(const Coloring& first);

  /// Its categories are all that have been met so far, and so may be empty. Throws an Error if the table
  /// lacks the column.
  ///
  /// Velocities and forces are often all 0 at first. A frame that has outgrown a scale which was guessed from
  /// such values gets one of its own.
  Coloring of(const Table& table, const ProgressRange& progress);

  bool has_scale_of(const Coloring& coloring) const {
    return coloring.scale == scale_.scale && coloring.range == scale_.range;
  }

 private:
  std::vector<Category> known_categories();

  std::uint8_t code_for(Category category);

  void code_any_categories(const Table& table, std::size_t column, Coloring& coloring,
                           const ProgressRange& progress);

  Coloring scale_;  ///< It has no rows.
  std::size_t first_categories_;
  std::mutex adding_;
  std::vector<Category> known_;
};

}  // namespace nearglow

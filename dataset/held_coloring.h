#pragma once

#include <mutex>

#include "dataset/coloring.h"

namespace nearglow {

/// Colours the frames of a trajectory alike: numbers over one range, and each category with one code. Many
/// threads may use it at once.
class HeldColoring {
 public:
  explicit HeldColoring(const Coloring& first);

  /// Its categories are all that have been met so far, and so may be empty. Throws an Error if the table
  /// lacks the column.
  Coloring of(const Table& table, const ProgressRange& progress);

 private:
  std::vector<Category> known_categories();

  /// Gives a new category a code and a colour that no other has, while there are any.
  std::uint8_t code_for(Category category);

  void code_any_categories(const Table& table, std::size_t column, Coloring& coloring,
                           const ProgressRange& progress);

  Coloring scale_;  ///< It has no rows.
  std::mutex adding_;
  std::vector<Category> known_;
};

}  // namespace nearglow

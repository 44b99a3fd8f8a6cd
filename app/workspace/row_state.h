#pragma once

#include <bitset>

#include "app/workspace/cloud.h"
#include "app/workspace/color_map.h"
#include "app/workspace/selection.h"
#include "dataset/coloring.h"

namespace nearglow {

/// Some rows, and how many.
struct CountedRows {
  SharedRows rows;
  Row count = 0;
};

/// What the user has asked about one source's rows, with the answers. Its large parts are shared and never
/// change, so a copy is cheap: a change is made to a copy, which replaces the original once it has worked.
struct RowState {
  static constexpr std::size_t most_pins = 9;
  static constexpr std::size_t most_lit = 1000;

  std::shared_ptr<const Coloring> coloring;
  std::string color_map = color_map_names.front();
  std::bitset<256> hidden;  ///< Codes of the colouring.

  std::string where;
  SharedRows passed;  ///< By `where`, or null with no filter.
  bool dims = false;

  Selection selection;
  std::vector<Row> pins;            ///< The oldest first.
  std::optional<Row> match;         ///< What a search has gone to.
  std::vector<std::size_t> labels;  ///< The tooltip's columns, or none to have them chosen.
  std::size_t k = 1;                ///< How many points light up.

  /// These follow from the rest. Rows that pass and are not hidden, or null for all; those of them that are
  /// in the selection, or null for none; and the colour of each code.
  CountedRows kept;
  CountedRows selected;
  Palette palette{};

  /// Brings those up to date, after changes to a copy of `before`. Throws OutOfMemory.
  void derive(const RowState& before);

  /// Whether it leaves the points' paint alone.
  bool is_plain() const { return !coloring && !kept.rows && !selected.rows; }
  bool styles_like(const RowState& other) const;

  /// Pins a row in place of the oldest if there are too many, or unpins it.
  void toggle_pin(Row row);

  /// Hides every category but this one, or shows all if they are hidden already.
  void isolate(std::uint8_t code);
};

/// Gives a subject's points the paint that an inquiry calls for. Throws OutOfMemory, and then changes
/// nothing.
void set_style(const Cloud& cloud, const RowState& inquiry, const HeightColors& height_colors);

/// The columns of a tooltip or a summary: those that were named, or all, or a wide table's first.
std::vector<std::size_t> shown_columns(const Source& source, const RowState& inquiry);

}  // namespace nearglow

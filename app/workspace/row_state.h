#pragma once

#include <bitset>

#include "app/workspace/cloud.h"
#include "app/workspace/palette.h"
#include "app/workspace/selection.h"

namespace nearglow {

/// Some rows, and how many.
struct CountedRows {
  SharedRows rows;
  Row count = 0;
};

/// The rows that hold some text.
struct TextSearch {
  std::string text;
  SharedRows found;          ///< Null until a search has ended.
  std::optional<Row> match;  ///< The one that the view has gone to.
  Row count = 0;             ///< Of those that can be picked.
  Row number = 0;            ///< Of the match among them, from 1.
};

/// A pin on a particle that the frame on show lacks.
struct AbsentPin {
  ParticleId id = 0;
  std::size_t place = 0;  ///< Among all pins, from the oldest.

  bool operator==(const AbsentPin&) const = default;
};

/// One layer of the picture.
struct Layer {
  float fading;  ///< From 0 for its full colours to 1 for none.
  Row count;
};

/// All that is keyed by row: colouring, filter, section, selection, annotations, pins and search. Its large
/// parts are shared and never change, so a copy is cheap. A change is made to a copy, which replaces the
/// original once it has worked.
struct RowState {
  static constexpr std::size_t most_pins = 9;
  static constexpr std::size_t most_lit = 1000;

  std::shared_ptr<const Coloring> coloring;
  std::string requested_column;  ///< For the colouring, which may still be under way.
  std::string color_map = color_map_names.front();
  ChosenColors chosen_colors;
  std::optional<Overlap> overlap;           ///< Empty for `top` with categories, and otherwise `mean`.
  std::bitset<256> hidden;                  ///< Codes of the colouring.
  std::optional<std::uint8_t> highlighted;  ///< A code that is drawn over the others.

  std::string where;
  SharedRows passed;  ///< By `where`, or null with no filter.
  bool dims = false;

  std::optional<Section> section;

  Selection selection;
  bool shows_selection_only = false;
  std::vector<Row> pins;  ///< The oldest first.
  std::vector<AbsentPin> absent_pins;
  TextSearch search;
  std::vector<std::size_t> labels;  ///< The tooltip's columns, or none to have them chosen.
  std::size_t k = 1;                ///< How many points light up.

  SharedRows in_section;
  CountedRows filtered;  ///< Rows that pass the filter and lie in the section, or null for all.
  CountedRows kept;      ///< Those of them that are not hidden, or null for all.
  CountedRows selected;  ///< The kept rows of the selection, or null for none. With `shows_selection_only` it
                         ///< may be empty.
  SharedRows matched;    ///< The search's rows that can be picked, or null for none.
  Palette palette{};     ///< The colour of each code.
  CodeCounts counts{};   ///< Of the selected rows, or with none of the filtered ones.
  Overlap overlap_in_use = Overlap::mean;

  /// Recomputes the fields from `in_section` on, and the search's count, after changes to a copy of `before`.
  /// Throws OutOfMemory.
  void derive(const RowState& before, const Cloud& cloud);

  /// The same when the rows are others.
  void derive_anew(const Cloud& cloud);

  /// The rows that have a position and are kept.
  RowSet pickable(const Cloud& cloud) const;
  /// The rows that are neither hidden nor dimmed.
  const CountedRows& on_show() const { return shows_selection_only ? selected : kept; }

  /// The lowest first, as the engine numbers them.
  std::vector<Layer> layers(const SourceInfo& source) const;

  /// Whether it leaves the points' colours and visibility alone.
  bool is_plain() const {
    return !coloring && !kept.rows && !selected.rows && !matched && overlap_in_use == Overlap::mean;
  }
  bool colors_like(const RowState& other) const;
  bool styles_like(const RowState& other) const;

  /// Pins a row in place of the oldest if there are too many, or unpins it.
  void toggle_pin(Row row);
  void unpin_all();
  std::size_t pin_count() const { return pins.size() + absent_pins.size(); }

  /// Hides every category but this one, or shows all if they are hidden already.
  void isolate(std::uint8_t code);
  /// For a colouring with other codes: none is hidden or highlighted.
  void show_all_categories() {
    hidden.reset();
    highlighted.reset();
  }

  /// Gives the points the style that this state calls for. `before` is the state that they have, if any.
  /// Throws OutOfMemory, and then changes nothing.
  void apply_style(const Cloud& cloud, const HeightColors& height_colors,
                   const RowState* before = nullptr) const;

  /// The columns of a tooltip or a summary: the labels, or else the first that vary. A column that
  /// hardly does is shown for a `row` that has another value than the usual one.
  std::vector<std::size_t> shown_columns(const Cloud& cloud, std::optional<Row> row = std::nullopt) const;

  static constexpr std::size_t most_shown_columns = 16;
};

}  // namespace nearglow

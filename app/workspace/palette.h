#pragma once

#include <string_view>

#include "core/style.h"
#include "dataset/coloring.h"

namespace nearglow {

inline constexpr std::array color_map_names{"meadow",  "ember", "tide", "glacier",
                                            "viridis", "magma", "grey", "blush"};

/// A colour that the user has chosen for a category.
struct ChosenColor {
  std::string name;
  PackedColor color = 0;
  std::string column;  ///< Empty for whichever colours the points.

  bool is_for(const std::string& name_of_column) const { return column.empty() || column == name_of_column; }
  bool operator==(const ChosenColor&) const = default;
};
using ChosenColors = std::vector<ChosenColor>;

/// A map from assets/colormaps, which has 256 colours, or stops that are blended in a perceptual space.
Palette palette_of(std::string_view color_map);

/// The palette for categories, which starts again after its last colour.
PackedColor category_color(std::size_t index);

/// The colour of each of a colouring's codes. Numbers take theirs from `color_map`.
Palette palette_of(const Coloring& coloring, std::string_view color_map, const ChosenColors& chosen = {});

/// Reads "NAME=#RRGGBB,...", in which a name may hold commas, and replaces earlier choices for those names.
/// False if it is anything else.
bool read_chosen_colors(std::string_view text, ChosenColors& chosen, const std::string& column = "");

/// "#RRGGBB".
std::string color_text(PackedColor color);

/// How flags name a category.
std::string name_of(const Category& category);

/// By its name, else by its number however it is spelled, else by the last words of its label. Or null.
const Category* category_named(const Coloring& coloring, const std::string& name);

}  // namespace nearglow

#include "io/arrays/candidates.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "dataset/column_names.h"
#include "io/axes.h"

namespace nearglow {
namespace {

/// Why arrays may be positions, the best reason first.
enum class Evidence {
  position_name,  ///< "points", N x 3; or "x" and "y"; or records with such fields.
  likely_name,    ///< "X_umap", N x 2; or "pickup_lon" and "pickup_lat".
  narrow_floats,
  narrow_integers,
  table,       ///< Other records, a wider array, or several plain ones.
  other_name,  ///< "normals", N x 3.
};

struct RankedCandidate {
  Evidence evidence;
  std::uint64_t rows;
  ArrayCandidate candidate;
};

Evidence evidence_of_columns(const std::vector<NamedAxes>& named) {
  if (named.empty() || named.front().clue == NamedAxes::Clue::any_series) return Evidence::table;
  return named.front().clue == NamedAxes::Clue::whole_names ? Evidence::position_name : Evidence::likely_name;
}

/// Where the last of some parts starts in a name, plus 1, or 0 if there is none.
std::size_t last_of(std::span<const std::string_view> parts, const std::string& name) {
  std::size_t last = 0;
  for (const std::string_view part : parts) {
    last = std::max(last, name.rfind(part) + 1);
  }
  return last;
}

/// The later word decides, as between "point_normals" and "image_points".
bool names_other_than_positions(std::string name) {
  constexpr auto position_parts = std::to_array<std::string_view>({"pos", "coord", "point", "vert"});
  constexpr auto other_parts =
      std::to_array<std::string_view>({"veloc", "accel", "force", "moment", "normal", "colo", "rgb", "face",
                                       "triang", "edge", "bounds", "bnds", "image"});
  for (const std::string_view harmless : {"surface", "interface", "normaliz", "normalis"}) {
    if (const std::size_t at = name.find(harmless); at != std::string::npos) name.erase(at, harmless.size());
  }
  return name == "vel" || last_of(other_parts, name) > last_of(position_parts, name);
}

std::string folder_name_of(const NamedArray& array) {
  const std::string_view folder = array.folder();
  return folded(NamedArray{std::string(folder.substr(0, folder.size() - 1))}.name());
}

Evidence evidence_of_matrix(const NamedArray& array) {
  constexpr std::array<std::string_view, 12> position_names{"xy",     "xyz",      "pos",       "position",
                                                            "points", "pts",      "positions", "coords",
                                                            "verts",  "vertices", "locations", "coordinates"};
  constexpr auto likely_parts = std::to_array<std::string_view>(
      {"pos", "coord", "point", "vert", "xy", "umap", "tsne", "embed", "spatial", "pca", "cloud"});
  // H5MD keeps each quantity in a folder.
  const std::string name = array.name() == "value" ? folder_name_of(array) : folded(array.name());
  const bool is_narrow = array.shape.back() <= 3;
  if (std::ranges::count(position_names, name) > 0)
    return is_narrow ? Evidence::position_name : Evidence::likely_name;
  if (names_other_than_positions(name)) return Evidence::other_name;
  if (!is_narrow) return Evidence::table;
  if (last_of(likely_parts, name) > 0) return Evidence::likely_name;
  return array.items == NamedArray::Items::floats ? Evidence::narrow_floats : Evidence::narrow_integers;
}

/// The candidate that one array is by itself, if it is one.
std::optional<RankedCandidate> candidate_of(const NamedArray& array, std::size_t index) {
  const std::size_t rank = array.shape.size();
  if (array.fields.size() >= 2 && rank >= 1) {
    return {{evidence_of_columns(named_axes(array.fields)),
             item_count(array.shape),
             {array.path, {index}, rank}}};
  }
  if (!array.holds_numbers() || rank < 2 || array.shape.back() < 2) return std::nullopt;
  // A stack of wide arrays is a volume or a raster.
  constexpr std::uint64_t widest_stacked = 16;
  if (rank > 2 && array.shape.back() > widest_stacked) return std::nullopt;
  return {{evidence_of_matrix(array),
           item_count(std::span(array.shape).first(rank - 1)),
           {array.path, {index}, rank - 1, array.shape.back() <= 3}}};
}

/// The candidates among `siblings`, which are plain arrays of one shape in one folder.
void add_sibling_candidates(std::span<const NamedArray> arrays, const std::vector<std::size_t>& siblings,
                            std::vector<RankedCandidate>& found) {
  const NamedArray& first = arrays[siblings.front()];
  std::vector<std::string> names(siblings.size());
  std::ranges::transform(siblings, names.begin(), [&](std::size_t index) { return arrays[index].name(); });
  const bool is_list = first.shape.size() == 1 || item_count(std::span(first.shape).subspan(1)) == 1;
  std::vector<NamedAxes> named = named_axes(names);
  // Matrices are the axes, as after meshgrid, only if their names leave no doubt.
  std::erase_if(named, [&](const NamedAxes& axes) {
    return axes.clue == NamedAxes::Clue::any_series ||
           (!is_list && axes.clue != NamedAxes::Clue::whole_names);
  });
  for (const NamedAxes& axes : named) {
    ArrayCandidate candidate{std::string(first.folder()), {}, first.shape.size(), true};
    for (const std::size_t sibling : axes.columns) {
      candidate.name += (candidate.arrays.empty() ? "" : "+") + names[sibling];
      candidate.arrays.push_back(siblings[sibling]);
    }
    const auto is_same = [&](const RankedCandidate& other) { return other.candidate.name == candidate.name; };
    if (std::ranges::any_of(found, is_same)) continue;
    found.push_back({names_other_than_positions(folder_name_of(first)) ? Evidence::other_name
                                                                       : evidence_of_columns({axes}),
                     item_count(first.shape), std::move(candidate)});
  }
  if (named.empty() && is_list && siblings.size() >= 2)
    found.push_back({Evidence::table, first.shape[0], {first.path, {siblings.front()}}});
}

}  // namespace

std::vector<ArrayCandidate> position_candidates(std::span<const NamedArray> arrays) {
  std::vector<RankedCandidate> found;
  std::map<std::pair<std::string_view, std::vector<std::uint64_t>>, std::vector<std::size_t>> alike;
  for (std::size_t index = 0; index < arrays.size(); ++index) {
    const NamedArray& array = arrays[index];
    if (array.shape.empty() || item_count(array.shape) == 0) continue;
    if (std::optional<RankedCandidate> own = candidate_of(array, index)) found.push_back(std::move(*own));
    if (array.holds_numbers()) alike[{array.folder(), array.shape}].push_back(index);
  }
  for (const auto& [key, siblings] : alike) {
    add_sibling_candidates(arrays, siblings, found);
  }
  std::ranges::stable_sort(found, [](const RankedCandidate& a, const RankedCandidate& b) {
    return std::tie(a.evidence, b.rows) < std::tie(b.evidence, a.rows);
  });
  std::vector<ArrayCandidate> candidates(found.size());
  std::ranges::transform(found, candidates.begin(), &RankedCandidate::candidate);
  return candidates;
}

}  // namespace nearglow

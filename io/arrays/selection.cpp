#include "io/arrays/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "io/arrays/candidates.h"
#include "io/limits.h"

namespace nearglow {
namespace {

std::string with_shape(const NamedArray& array) {
  if (array.shape.empty()) return array.path + " (one value)";
  return fmt::format("{} ({})", array.path, fmt::join(array.shape, " x "));
}

[[noreturn]] void fail_to_find_positions(std::span<const NamedArray> arrays) {
  if (arrays.empty()) throw Error("it holds no arrays, so no points");
  std::vector<std::string> found(arrays.size());
  std::ranges::transform(arrays, found.begin(), with_shape);
  throw Error(
      "it has no positions: no array of N x 2 or N x 3 numbers, and no x and y of one length. Its arrays "
      "are: " +
      listed(found));
}

std::vector<std::string> names_of(const std::vector<DatasetChoice>& choices) {
  std::vector<std::string> names(choices.size());
  std::ranges::transform(choices, names.begin(), &DatasetChoice::name);
  return names;
}

/// --dataset may also name a folder, for the likeliest positions in it, or one of the arrays x, y and z.
std::size_t wanted_candidate(std::span<const NamedArray> arrays,
                             const std::vector<ArrayCandidate>& candidates,
                             const std::vector<DatasetChoice>& choices, const std::string& wanted) {
  std::string_view path = wanted;
  if (path.starts_with('/')) path.remove_prefix(1);
  const std::string folder = std::string(path) + (path.empty() || path.ends_with('/') ? "" : "/");
  const auto found = std::ranges::find_if(candidates, [&](const ArrayCandidate& candidate) {
    return arrays[candidate.arrays.front()].folder() == folder ||
           std::ranges::count(candidate.arrays, path, [&](std::size_t index) { return arrays[index].path; }) >
               0;
  });
  const bool is_a_name = std::ranges::count(choices, path, &DatasetChoice::name) > 0;
  return is_a_name || found == candidates.end() ? choice_named(choices, wanted) : found - candidates.begin();
}

void add_parts(std::span<const NamedArray> arrays, const ArrayCandidate& taken, ArraySelection& selection) {
  const NamedArray& lead = arrays[taken.arrays.front()];
  const auto row_shape = std::span(lead.shape).first(taken.row_rank);
  selection.rows = item_count(row_shape);
  if (row_shape.size() > 1 && selection.rows > 0) selection.contents.stacked_frames = row_shape.front();
  std::vector<std::string> left_out;
  std::uint64_t columns = 0;
  for (std::size_t index = 0; index < arrays.size(); ++index) {
    const NamedArray& array = arrays[index];
    if (array.folder() != lead.folder() || array.shape.empty()) continue;
    const std::span shape(array.shape);
    const bool has_row_shape =
        shape.size() >= row_shape.size() && std::ranges::equal(shape.first(row_shape.size()), row_shape);
    const std::size_t row_rank = has_row_shape ? row_shape.size() : 1;
    const std::uint64_t width = item_count(shape.subspan(row_rank));
    if (item_count(shape.first(row_rank)) != selection.rows || width == 0 ||
        (width > max_list_columns && &array != &lead)) {
      left_out.push_back(with_shape(array));
      continue;
    }
    // The fields of the records that were taken need no prefix.
    const bool is_bare = &array == &lead && !array.fields.empty();
    selection.parts.push_back(
        {index, row_rank, array_column_names(is_bare ? "" : array.name(), width, array.fields)});
    require_column_count(columns += selection.parts.back().column_names.size());
  }
  // One wide array is read as an NPY file is, with columns that have only numbers.
  if (selection.parts.size() == 1 && !taken.is_axes && lead.fields.empty())
    std::ranges::fill(selection.parts.front().column_names, "");
  if (!left_out.empty()) {
    selection.contents.notes.push_back(fmt::format("left out what does not fit a table of {}: {}",
                                                   counted(selection.rows, "row"), listed(left_out)));
  }
}

/// Gives each candidate whose arrays are all in the table its columns.
void add_axes(const std::vector<ArrayCandidate>& candidates, ArraySelection& selection) {
  std::map<std::size_t, std::pair<std::size_t, const ArraySelection::Part*>> places;
  std::size_t column = 0;
  for (const ArraySelection::Part& part : selection.parts) {
    places[part.array] = {column, &part};
    column += part.column_names.size();
  }
  for (std::size_t choice = 0; choice < candidates.size(); ++choice) {
    const ArrayCandidate& candidate = candidates[choice];
    std::vector<std::size_t> axes;
    for (const std::size_t array : candidate.arrays) {
      const auto place = places.find(array);
      if (!candidate.is_axes || place == places.end()) break;
      const auto [first, part] = place->second;
      for (std::size_t i = 0; i < part->column_names.size(); ++i) {
        axes.push_back(first + i);
      }
    }
    if (axes.size() == 2 || axes.size() == 3) selection.contents.choices[choice].axes = std::move(axes);
  }
}

}  // namespace

ArraySelection select_arrays(std::span<const NamedArray> arrays, const std::optional<std::string>& wanted) {
  const std::vector<ArrayCandidate> candidates = position_candidates(arrays);
  if (candidates.empty()) fail_to_find_positions(arrays);
  ArraySelection selection;
  Contents& contents = selection.contents;
  for (const ArrayCandidate& candidate : candidates) {
    contents.choices.push_back({candidate.name});
  }
  const std::size_t taken = wanted ? wanted_candidate(arrays, candidates, contents.choices, *wanted) : 0;
  contents.chosen = candidates[taken].name;
  if (!wanted) note_choice(contents);
  add_parts(arrays, candidates[taken], selection);
  add_axes(candidates, selection);
  contents.axes = contents.choices[taken].axes;
  return selection;
}

std::vector<std::string> array_column_names(std::string_view name, std::uint64_t items_per_row,
                                            const std::vector<std::string>& fields) {
  require_column_count(item_count({{items_per_row, std::max<std::uint64_t>(fields.size(), 1)}}));
  std::vector<std::string> names;
  for (std::size_t item = 0; item < items_per_row; ++item) {
    const std::string stem = items_per_row == 1 ? std::string(name) : item_name(name, item);
    if (fields.empty()) names.push_back(stem);
    for (const std::string& field : fields) {
      names.push_back(stem.empty() ? field : fmt::format("{}.{}", stem, field));
    }
  }
  return names;
}

std::size_t choice_named(const std::vector<DatasetChoice>& choices, const std::string& wanted) {
  const std::vector<std::string> names = names_of(choices);
  const std::string bare = wanted.substr(wanted.starts_with('/') ? 1 : 0);
  auto found = std::ranges::find(names, wanted);
  if (found == names.end()) found = std::ranges::find(names, bare);
  if (found == names.end()) found = std::ranges::find(names, folded(bare), folded);
  if (found != names.end()) return found - names.begin();
  throw Error(
      fmt::format("no dataset {} with positions. Its datasets are: {}", excerpt(wanted), listed(names)));
}

void note_transposed(const std::vector<std::string>& paths, Contents& contents) {
  if (!paths.empty()) contents.notes.push_back("took the last dimension for the points in: " + listed(paths));
}

void note_choice(Contents& contents) {
  std::vector<std::string> others = names_of(contents.choices);
  std::erase(others, contents.chosen);
  if (others.empty()) return;
  contents.notes.push_back(fmt::format("took the dataset {}; choose another with --dataset: {}",
                                       excerpt(contents.chosen), listed(others)));
}

}  // namespace nearglow

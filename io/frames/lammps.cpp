// LAMMPS dumps of the styles atom and custom.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "dataset/column_names.h"
#include "dataset/number.h"
#include "io/frames/text_trajectory.h"
#include "io/limits.h"

namespace nearglow {
namespace {

constexpr std::string_view item_mark = "ITEM:";

struct SimulationBox {
  Point origin{0.0};
  glm::dmat3 edges{0.0};  ///< Its columns are the edge vectors a, b and c.
  glm::bvec3 is_periodic{false};
};

std::vector<double> take_numbers(LineReader& lines, std::size_t count) {
  const std::vector<std::string> words = words_in(lines.take());
  std::vector<double> numbers(words.size());
  std::ranges::transform(words, numbers.begin(), plain_number);
  if (numbers.size() != count || !std::ranges::all_of(numbers, [](double n) { return std::isfinite(n); }))
    lines.fail(counted(count, "number"));
  return numbers;
}

/// `words` follow "ITEM: BOX BOUNDS".
SimulationBox take_box(LineReader& lines, std::span<const std::string> words) {
  const bool is_general = std::ranges::count(words, "abc") > 0;
  const bool is_tilted = std::ranges::count(words, "xy") > 0;
  SimulationBox box;
  Point high(0.0);
  Point tilt(0.0);  // xy, xz and yz.
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double> numbers = take_numbers(lines, is_general ? 4 : is_tilted ? 3 : 2);
    box.is_periodic[axis] = words.size() < 3 || words[words.size() - 3 + axis] == "pp";
    box.origin[axis] = is_general ? numbers[3] : numbers[0];
    high[axis] = numbers[1];
    if (is_tilted) tilt[axis] = numbers[2];
    if (is_general) box.edges[axis] = {numbers[0], numbers[1], numbers[2]};
  }
  if (is_general) return box;
  // The file gives the bounding box of a tilted box.
  box.origin -= Point(std::min({0.0, tilt.x, tilt.y, tilt.x + tilt.y}), std::min(0.0, tilt.z), 0);
  high -= Point(std::max({0.0, tilt.x, tilt.y, tilt.x + tilt.y}), std::max(0.0, tilt.z), 0);
  const Point size = high - box.origin;
  box.edges = {{size.x, 0, 0}, {tilt.x, size.y, 0}, {tilt.y, tilt.z, size.z}};
  return box;
}

/// The positions of one kind, such as xs, ys and zs: all three, the first two, or none.
std::vector<std::size_t> columns_of(const FrameHeader& header, std::string_view prefix,
                                    std::string_view suffix) {
  std::vector<std::string> names = header.columns;
  std::ranges::transform(header.computed, std::back_inserter(names), &AffineColumn::name);
  std::vector<std::size_t> columns;
  for (const char axis : {'x', 'y', 'z'}) {
    const auto found = std::ranges::find(names, fmt::format("{}{}{}", prefix, axis, suffix));
    if (found == names.end()) break;
    columns.push_back(found - names.begin());
  }
  return columns.size() < 2 ? std::vector<std::size_t>() : columns;
}

/// Adds to one coordinate a column's multiple of each edge.
void add_edges(AffineColumn& sum, int axis, std::span<const std::size_t> multiples,
               const SimulationBox& box) {
  for (int edge = 0; edge < std::ssize(multiples); ++edge) {
    if (box.edges[edge][axis] != 0) sum.terms.emplace_back(multiples[edge], box.edges[edge][axis]);
  }
}

void add_computed(FrameHeader& header, AffineColumn column) {
  if (std::ranges::count(header.columns, column.name) == 0) header.computed.push_back(std::move(column));
}

/// Gives scaled positions in the box's units, and unwraps positions by their image flags.
void add_positions(FrameHeader& header, const SimulationBox& box) {
  for (const std::string suffix : {"", "u"}) {
    const std::vector<std::size_t> scaled = columns_of(header, "", "s" + suffix);
    for (int axis = 0; axis < std::ssize(scaled); ++axis) {
      AffineColumn sum{"xyz"[axis] + suffix, box.origin[axis]};
      add_edges(sum, axis, scaled, box);
      add_computed(header, std::move(sum));
    }
  }
  const std::vector<std::size_t> wrapped = columns_of(header, "", "");
  const std::vector<std::size_t> images = columns_of(header, "i", "");
  const std::size_t stored = header.columns.size();
  if (!columns_of(header, "", "u").empty() || images.size() < wrapped.size()) return;
  for (int axis = 0; axis < std::ssize(wrapped); ++axis) {
    AffineColumn sum = wrapped[axis] < stored ? AffineColumn{.terms = {{wrapped[axis], 1}}}
                                              : header.computed[wrapped[axis] - stored];
    sum.name = fmt::format("{}u", "xyz"[axis]);
    add_edges(sum, axis, images, box);
    add_computed(header, std::move(sum));
  }
}

void describe_atoms(FrameHeader& header, const std::optional<SimulationBox>& box) {
  require_column_count(header.columns.size());
  if (box) add_positions(header, *box);
  const std::vector<std::size_t> wrapped = columns_of(header, "", "");
  const std::vector<std::size_t> unwrapped = columns_of(header, "", "u");
  header.axes = wrapped.size() >= unwrapped.size() ? wrapped : unwrapped;
  if (header.axes.empty()) {
    throw Error(box || columns_of(header, "", "s").empty()
                    ? "its atoms have no positions, such as x y z. Their columns are: " +
                          printable(listed(header.columns))
                    : "its positions are fractions of a box, and it has no BOX BOUNDS");
  }
  if (box)
    header.period =
        least_period(box->edges, box->is_periodic && glm::bvec3(true, true, header.axes.size() == 3));
}

FrameHeader read_lammps_header(LineReader& lines) {
  FrameHeader header{.format = "LAMMPS dump"};
  std::optional<Row> atoms;
  std::optional<SimulationBox> box;
  const auto take_value = [&] { return split(lines.take(), "").front(); };
  std::string time;
  while (true) {
    const std::vector<std::string> words = words_in(lines.take());
    if (words.size() < 2 || words[0] != item_mark) lines.fail("an ITEM of a frame's header");
    const std::string& item = words[1];
    if (item == "ATOMS") {
      if (!atoms) lines.fail("the NUMBER OF ATOMS");
      header.columns.assign(words.begin() + 2, words.end());
      break;
    }
    if (item == "BOX") {
      box = take_box(lines, std::span(words).subspan(std::min<std::size_t>(3, words.size())));
    } else if (item == "NUMBER") {
      if (words.back() != "ATOMS")
        throw Error(fmt::format("it is a dump of {}, and not of atoms. Use the style atom or custom",
                                excerpt(words.back())));
      const std::string count = take_value();
      if (!is_count(count) || !(atoms = parse_count(count))) lines.fail("the number of atoms");
    } else {
      const std::string value = take_value();
      if (item == "TIMESTEP") header.label = "step " + std::string(first_bytes(value, 40));
      if (item == "TIME") time = ", time " + std::string(first_bytes(value, 40));
    }
  }
  header.label += time;
  header.atoms = *atoms;
  if (header.columns.empty())
    throw Error("its ITEM: ATOMS does not name the columns. Add their names to that line");
  describe_atoms(header, box);
  return header;
}

}  // namespace

const FrameFormat lammps_frames{read_lammps_header, item_mark};

bool starts_like_lammps(std::string_view head) {
  head.remove_prefix(std::min(head.find_first_not_of(" \t\r\n"), head.size()));
  return head.starts_with("ITEM: TIME") || head.starts_with("ITEM: UNITS") ||
         head.starts_with("ITEM: NUMBER OF");
}

Contents read_lammps(const SharedBytes& bytes, const LoadOptions& options, const ProgressRange& progress) {
  if (options.separator) return read_delimited(bytes, options, progress);
  return read_chosen_frame(open_text_trajectory(bytes, lammps_frames, options, progress), options, progress);
}

}  // namespace nearglow

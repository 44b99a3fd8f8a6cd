// LAMMPS dumps of the styles atom and custom.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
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

/// Among the stored columns and then the computed ones.
std::optional<std::size_t> column_called(const FrameHeader& header, const std::string& name) {
  const auto stored = std::ranges::find(header.columns, name);
  if (stored != header.columns.end()) return stored - header.columns.begin();
  const auto computed = std::ranges::find(header.computed, name, &AffineColumn::name);
  if (computed == header.computed.end()) return std::nullopt;
  return header.columns.size() + (computed - header.computed.begin());
}

std::string axis_column_name(int axis, std::string_view suffix, std::string_view prefix = "") {
  return fmt::format("{}{}{}", prefix, "xyz"[axis], suffix);
}

/// Adds a column that is `sum` plus a multiple of each edge, unless the header has it already, or lacks a
/// multiple that the box's tilt calls for. Those are named as "xs" or "ix" is.
void add_sum_of_edges(FrameHeader& header, AffineColumn sum, int axis, const SimulationBox& box,
                      std::string_view suffix, std::string_view prefix = "") {
  if (column_called(header, sum.name)) return;
  for (int edge = 0; edge < 3; ++edge) {
    if (edge != axis && box.edges[edge][axis] == 0) continue;
    const std::optional<std::size_t> multiple = column_called(header, axis_column_name(edge, suffix, prefix));
    if (!multiple) return;
    sum.terms.emplace_back(*multiple, box.edges[edge][axis]);
  }
  header.computed.push_back(std::move(sum));
}

/// Gives scaled positions in the box's units, and unwraps positions by their image flags.
void add_positions(FrameHeader& header, const SimulationBox& box) {
  for (const std::string suffix : {"", "u"}) {
    for (int axis = 0; axis < 3; ++axis) {
      add_sum_of_edges(header, {axis_column_name(axis, suffix), box.origin[axis]}, axis, box, "s" + suffix);
    }
  }
  const std::size_t stored = header.columns.size();
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<std::size_t> wrapped = column_called(header, axis_column_name(axis, ""));
    if (!wrapped) continue;
    AffineColumn sum =
        *wrapped < stored ? AffineColumn{.terms = {{*wrapped, 1}}} : header.computed[*wrapped - stored];
    sum.name = axis_column_name(axis, "u");
    add_sum_of_edges(header, std::move(sum), axis, box, "", "i");
  }
}

/// Each axis takes its wrapped position, or else its unwrapped one, since a dump may mix the two.
void choose_positions(FrameHeader& header) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto find = [&](std::string_view suffix) {
      return column_called(header, axis_column_name(axis, suffix));
    };
    const std::optional<std::size_t> column = find("") ? find("") : find("u");
    if (column) {
      header.axes.push_back(*column);
      continue;
    }
    const bool is_scaled = find("s") || find("su");
    if (axis < 2 || is_scaled) header.axes.clear();
    if (is_scaled)
      header.why_no_axes =
          "its positions are fractions of a box, which need BOX BOUNDS and, if it is tilted, xs, ys and zs";
    return;
  }
}

void describe_atoms(FrameHeader& header, const std::optional<SimulationBox>& box) {
  require_column_count(header.columns.size());
  if (box) add_positions(header, *box);
  choose_positions(header);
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

const FrameFormat lammps_frames{
    .read_header = read_lammps_header, .mark = item_mark, .ends_every_line = true};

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

// Chemistry's XYZ and extended XYZ. A frame is a count, a comment and a line for each atom.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text.h"
#include "dataset/column_names.h"
#include "dataset/number.h"
#include "io/axes.h"
#include "io/frames/text_trajectory.h"
#include "io/limits.h"

namespace nearglow {
namespace {

/// ASE can write the cell below the atoms, as VEC1, VEC2 and VEC3.
constexpr std::string_view cell_vector_mark = "VEC";

/// Removes a key or a value: a word up to one of the `ends`, or what lies in quotes or brackets.
std::string_view take_token(std::string_view& text, std::string_view ends) {
  const char first = text.empty() ? ' ' : text.front();
  const std::size_t kind = std::string_view("\"'{[").find(first);
  if (kind == std::string_view::npos) {
    const std::string_view word = text.substr(0, text.find_first_of(ends));
    text.remove_prefix(word.size());
    return word;
  }
  const char last = "\"'}]"[kind];
  std::size_t at = 1;
  for (int depth = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    depth += text[at] == last ? -1 : text[at] == first ? 1 : 0;
    if (depth == 0) break;
  }
  const std::string_view inside = text.substr(1, at - 1);
  text.remove_prefix(std::min(at + 1, text.size()));
  return inside;
}

/// The key=value pairs of a comment, by their keys in lower case.
std::map<std::string, std::string> pairs_in(std::string_view comment) {
  const auto skip_blanks = [&] {
    comment.remove_prefix(std::min(comment.find_first_not_of(" \t"), comment.size()));
  };
  std::map<std::string, std::string> pairs;
  for (skip_blanks(); !comment.empty(); skip_blanks()) {
    const std::string key = folded(take_token(comment, " \t="));
    skip_blanks();
    if (!comment.starts_with('=')) continue;
    comment.remove_prefix(1);
    skip_blanks();
    pairs.emplace(key, take_token(comment, " \t"));
  }
  return pairs;
}

bool is_extended_comment(const std::map<std::string, std::string>& pairs) {
  return pairs.contains("properties") || pairs.contains("lattice");
}

std::vector<std::string> items_in(std::string_view value) {
  std::vector<std::string> items = split(value, " \t,[]");
  std::erase(items, "");
  return items;
}

/// Reads "species:S:1:pos:R:3", with a name, a type and a width for each property.
void take_properties(FrameHeader& header, const std::string& properties, const LineReader& lines) {
  const std::vector<std::string> parts = split(properties, ":");
  const auto fail = [&] { lines.fail("a comment with Properties such as species:S:1:pos:R:3"); };
  if (parts.size() % 3 != 0) fail();
  for (std::size_t i = 0; i < parts.size(); i += 3) {
    const Row width = is_count(parts[i + 2]) ? parse_count(parts[i + 2]).value_or(0) : 0;
    if (width == 0 || parts[i + 1].size() != 1) fail();
    require_column_count(width);
    require_column_count(header.columns.size() + width);
    const std::string name = folded(parts[i]);
    const bool is_position =
        (name == "pos" || name == "positions") && header.axes.empty() && (width == 2 || width == 3);
    for (std::size_t item = 0; item < width; ++item) {
      if (is_position) header.axes.push_back(header.columns.size());
      header.columns.push_back(is_position  ? std::string(1, "xyz"[item])
                               : width == 1 ? parts[i]
                                            : item_name(parts[i], item));
    }
  }
}

double period_of(const std::string& lattice, const std::string& wraps) {
  const std::vector<std::string> numbers = items_in(lattice);
  const std::vector<std::string> flags = items_in(folded(wraps));
  if (numbers.size() != 9) return 0;
  glm::dmat3 edges;
  glm::bvec3 is_periodic;
  for (int i = 0; i < 9; ++i) {
    edges[i / 3][i % 3] = plain_number(numbers[i]);
    is_periodic[i / 3] = flags.size() != 3 || flags[i / 3].starts_with('t') || flags[i / 3] == "1";
  }
  return least_period(edges, is_periodic);
}

FrameHeader read_xyz_header(LineReader& lines) {
  const std::string count = split(lines.take(), "").front();
  const std::optional<Row> atoms = is_count(count) ? parse_count(count) : std::nullopt;
  if (!atoms) lines.fail("the number of atoms");
  const std::string comment = *atoms == 0 && lines.is_at_end() ? "" : split(lines.take(), "").front();
  std::map<std::string, std::string> pairs = pairs_in(comment);
  const bool is_extended = is_extended_comment(pairs);
  FrameHeader header{.format = is_extended ? "extended XYZ" : "XYZ", .atoms = *atoms};
  header.may_have_more = !pairs.contains("properties");
  take_properties(header, header.may_have_more ? "species:S:1:pos:R:3" : pairs["properties"], lines);
  header.period = period_of(pairs["lattice"], pairs["pbc"]);
  if (!is_extended) header.label = first_bytes(comment, 80);
  for (const std::string key : {"step", "timestep", "time"}) {
    if (is_extended && pairs.contains(key))
      header.label = fmt::format("{} {}", key, first_bytes(pairs[key], 40));
  }
  return header;
}

bool is_atom(const std::vector<std::string>& words) {
  return words.size() >= 4 && std::all_of(words.begin() + 1, words.begin() + 4, is_number);
}

bool is_like_atom(const std::vector<std::string>& words, const std::vector<std::string>& atom) {
  return words.size() == atom.size() && is_atom(words) && is_number(words[0]) == is_number(atom[0]);
}

/// Whether the words name columns that an atom's line does not have, as "//X Y Z I" or "E N H I" do.
bool is_header_of_table(std::vector<std::string> words, const std::vector<std::string>& atom) {
  if (!words.empty()) words[0].erase(0, words[0].find_first_not_of("/#%"));
  std::erase(words, "");
  if (words.size() != atom.size()) return false;
  if (const std::optional<std::size_t> axis = first_named_axis(words)) return axis != 1U;
  const auto is_letter = [](const std::string& word) { return word.size() == 1 && !is_number(word); };
  return is_number(atom[0]) && std::ranges::all_of(words, is_letter);
}

bool is_at_frame_end(LineReader lines) {
  lines.skip_blank_lines();
  return lines.is_at_end() || is_count(split(lines.take(), "").front());
}

/// A plain file of one frame is a table under a title as well, and its columns go by their numbers as any
/// table's do. Empty if reading it so would go wrong, as when the comment passes for a header.
std::optional<Contents> as_plain_table(const SharedBytes& bytes, const LoadOptions& options,
                                       const ProgressRange& progress) {
  const SharedBytes text = without_byte_order_mark(bytes);
  LineReader lines(*text, 0);
  lines.skip_blank_lines();
  const Row atoms = parse_count(split(lines.take(), "").front()).value_or(0);
  const std::string comment(lines.take());
  if (is_extended_comment(pairs_in(comment))) return std::nullopt;
  const std::vector<std::string> first_atom = words_in(LineReader(lines).take());
  // The comment is a row if the count includes it.
  if (LineReader rows(lines); is_like_atom(words_in(comment), first_atom) && atoms > 0 &&
                              (rows.skip(atoms - 1, progress) < atoms - 1 || is_at_frame_end(rows)))
    return read_delimited(bytes, options, progress);
  if (lines.skip(atoms, progress) == atoms) lines.skip_blank_lines();
  const bool has_one_frame = lines.is_at_end();
  if (!has_one_frame && (lines.is_at(cell_vector_mark) || is_count(split(lines.take(), "").front())))
    return std::nullopt;

  Contents contents = read_delimited(bytes, options, progress);
  const std::vector<std::string>& names = contents.table->names();
  const bool has_header = first_named_axis(names).has_value();
  const bool is_misread =
      !has_header && (contents.table->rows() > atoms || !is_nameless(names.back(), names.size() - 1));
  const bool names_elements = !first_atom.empty() && !is_number(first_atom.front());
  if (has_one_frame && names_elements && is_misread && !options.header) return std::nullopt;
  // LAMMPS numbers its types.
  const bool numbers_types =
      is_atom(first_atom) && is_count(first_atom[0]) &&
      (first_atom[1].find('.') != std::string::npos || comment.find("Timestep:") != std::string::npos);
  if (has_one_frame && numbers_types && !has_header && !is_misread && contents.table->rows() == atoms &&
      names.size() >= 4)
    contents.axes = {1, 2, 3};
  if (!has_one_frame && names_elements) {
    contents.notes.push_back(fmt::format(
        "it announces {} and more lines follow, so all were read as one table", counted(atoms, "atom")));
  }
  return contents;
}

}  // namespace

const FrameFormat xyz_frames{.read_header = read_xyz_header, .trailer = cell_vector_mark};

bool starts_like_xyz(std::string_view head) {
  head.remove_prefix(std::min(head.find_first_not_of(" \t\r\n"), head.size()));
  if (head.empty() || !is_count(head.substr(0, 1))) return false;
  const std::vector<std::string> lines = split(head, "\n");
  std::size_t first = 0;
  while (first + 4 < lines.size() && lines[first] == "0" && is_count(lines[first + 2]))
    first += 2;
  if (lines.size() < first + 2 || !is_count(lines[first])) return false;
  if (is_extended_comment(pairs_in(lines[first + 1]))) return true;
  if (lines.size() < first + 3) return false;
  const std::vector<std::string> comment = words_in(lines[first + 1]);
  const std::vector<std::string> atom = words_in(lines[first + 2]);
  if (!is_atom(atom) || is_header_of_table(comment, atom)) return false;
  if (!is_number(atom[0])) return true;
  if (!is_like_atom(comment, atom)) return is_count(atom[0]);
  // A PTS file has a point where the comment would be, and so its next count comes a line sooner.
  const Row atoms = parse_count(lines[first]).value_or(0);
  const std::size_t next = first + 2 + std::min<Row>(atoms, lines.size());
  return is_count(atom[0]) && next + 1 < lines.size() && is_count(lines[next]) && !is_count(lines[next - 1]);
}

Contents read_xyz(const SharedBytes& bytes, const LoadOptions& options, const ProgressRange& progress) {
  if (options.separator) return read_delimited(bytes, options, progress);
  if (std::optional<Contents> table = as_plain_table(bytes, options, progress)) return std::move(*table);
  return read_chosen_frame(open_text_trajectory(bytes, xyz_frames, options, progress), options, progress);
}

}  // namespace nearglow

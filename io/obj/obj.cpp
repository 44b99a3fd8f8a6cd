// Wavefront OBJ: one statement a line. The rows are its vertices, "v x y z".

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <mutex>

#include "core/error.h"
#include "dataset/column_names.h"
#include "dataset/number.h"
#include "io/bytes/window.h"
#include "io/text/counted_lines.h"

namespace nearglow {
namespace {

enum class Statement { none, vertex, mesh, other, unknown };

/// Removes the next word from `line`. A comment has none.
std::string_view take_word(std::string_view& line) {
  const auto is_blank = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  const char* const begin = std::find_if_not(line.begin(), line.end(), is_blank);
  const char* const end =
      begin != line.end() && *begin == '#' ? begin : std::find_if(begin, line.end(), is_blank);
  line = {end, line.end()};
  return {begin, end};
}

std::string_view take_line(TextCursor& cursor) {
  const std::string_view rest = cursor.rest();
  cursor.skip_line();
  return rest.substr(0, rest.size() - cursor.rest().size());
}

/// Removes the keyword from `line`. A line that is more likely a table's labelled row is unknown.
Statement take_keyword(std::string_view& line) {
  static constexpr auto others = std::to_array<std::string_view>(
      {"g",      "o",      "s",        "mg",       "vp",         "vc",       "cstype", "deg",
       "bmat",   "step",   "curv",     "curv2",    "surf",       "parm",     "trim",   "hole",
       "scrv",   "sp",     "end",      "con",      "bevel",      "lod",      "ctech",  "stech",
       "maplib", "usemap", "c_interp", "d_interp", "shadow_obj", "trace_obj"});
  const std::string_view keyword = take_word(line);
  if (keyword.empty()) return Statement::none;
  if (keyword == "v") return Statement::vertex;
  if (keyword == "vn" || keyword == "vt" || keyword == "mtllib" || keyword == "usemtl")
    return Statement::mesh;
  if (keyword == "f" || keyword == "l" || keyword == "p") {
    const std::string_view indices = take_word(line);
    const auto suits = [](char c) { return (c >= '0' && c <= '9') || c == '/' || c == '-'; };
    if (!std::ranges::all_of(indices, suits) || indices == "0") return Statement::unknown;
    return keyword == "f" ? Statement::mesh : Statement::other;
  }
  const bool is_row = keyword.size() == 1 && is_number(take_word(line)) && is_number(take_word(line)) &&
                      is_number(take_word(line));
  return !is_row && std::ranges::count(others, keyword) > 0 ? Statement::other : Statement::unknown;
}

/// What some lines hold. An offset is that of the first such line.
struct ObjSurvey {
  static constexpr std::size_t nowhere = SIZE_MAX;
  static constexpr std::size_t most_values = 16;

  std::bitset<most_values + 1> widths;  ///< The vertices' counts of values.
  bool has_mesh = false;
  std::size_t unknown_offset = nowhere;
  std::size_t short_vertex_offset = nowhere;

  void add(std::string_view line, std::size_t offset) {
    const Statement statement = take_keyword(line);
    has_mesh = has_mesh || statement == Statement::mesh;
    if (statement == Statement::unknown) unknown_offset = std::min(unknown_offset, offset);
    if (statement != Statement::vertex) return;
    std::size_t values = 0;
    while (values < most_values && !take_word(line).empty()) {
      ++values;
    }
    widths.set(values);
    if (values < 3) short_vertex_offset = std::min(short_vertex_offset, offset);
  }

  void add(const ObjSurvey& other) {
    widths |= other.widths;
    has_mesh = has_mesh || other.has_mesh;
    unknown_offset = std::min(unknown_offset, other.unknown_offset);
    short_vertex_offset = std::min(short_vertex_offset, other.short_vertex_offset);
  }

  /// Empty if the values after x, y and z have no known meaning.
  std::vector<std::string> names() const {
    const auto has_only = [&](unsigned long wanted) { return (widths.to_ulong() & ~(wanted | 1 << 3)) == 0; };
    if (has_only(0)) return {"x", "y", "z"};
    if (has_only(1 << 4)) return {"x", "y", "z", "w"};
    if (has_only(1 << 6)) return {"x", "y", "z", "red", "green", "blue"};
    if (has_only(1 << 6 | 1 << 7)) return {"x", "y", "z", "red", "green", "blue", "alpha"};
    return {};
  }
};

ObjSurvey survey_statements(const FileBytes& text, const ProgressRange& progress) {
  ObjSurvey all;
  std::mutex adding;
  in_parallel(text.size(), read_step_bytes / 16 * 15, progress, [&](std::size_t begin, std::size_t end) {
    const Dialect dialect{};
    ByteWindow window(text);
    ObjSurvey some;
    for (std::size_t offset = std::max<std::size_t>(begin, 1) - 1; offset < end;) {
      TextCursor cursor(window.lines_from(offset), 0, dialect);
      if (offset < begin) cursor.skip_line();
      for (std::size_t at = 0; (at = offset + cursor.offset()) < end && !cursor.rest().empty();) {
        some.add(take_line(cursor), at);
      }
      offset += cursor.offset();
    }
    const std::scoped_lock lock(adding);
    all.add(some);
  });
  return all;
}

/// Whether the first statements are known, and no face follows the very first vertex.
bool starts_like_obj(const FileBytes& text) {
  const Dialect dialect{};
  const HeldBytes head = text.read(0, read_step_bytes);
  TextCursor cursor(head.view, 0, dialect);
  const auto next_statement = [&] {
    Statement statement = Statement::none;
    while (statement == Statement::none && !cursor.rest().empty()) {
      std::string_view line = take_line(cursor);
      statement = take_keyword(line);
    }
    return statement;
  };
  const Statement first = next_statement();
  if (first == Statement::none || first == Statement::unknown) return false;
  const bool has_face_next = cursor.rest().starts_with('f');
  return first != Statement::vertex || (!has_face_next && next_statement() != Statement::unknown);
}

/// Vertices alone are also a table whose labels are all "v". Flags that fit only that reading choose it.
bool suits_options(const std::vector<std::string>& names, const LoadOptions& options) {
  const auto exists = [&](const std::string& axis) { return std::ranges::count(names, folded(axis)) > 0; };
  return !names.empty() && !options.header && std::ranges::all_of(options.axes, exists);
}

}  // namespace

std::optional<Contents> read_obj(const SharedBytes& text, const LoadOptions& options,
                                 const ProgressRange& progress) {
  if (!starts_like_obj(*text)) return std::nullopt;
  TextIndex index(text, 0, {.separator = blanks, .keyword = 'v'}, SIZE_MAX, progress.part(0, 0.5));
  if (index.rows() == 0) return std::nullopt;
  const ObjSurvey survey = survey_statements(*text, progress.part(0.5, 1));
  std::vector<std::string> names = survey.names();
  const bool has_unknown_lines = survey.unknown_offset != ObjSurvey::nowhere;
  if (!survey.has_mesh && (has_unknown_lines || !suits_options(names, options))) return std::nullopt;
  if (survey.short_vertex_offset != ObjSurvey::nowhere) {
    throw Error(fmt::format("line {} has a vertex with fewer than three coordinates",
                            line_number(*text, survey.short_vertex_offset)));
  }

  Contents contents{.format = "OBJ", .axes = {0, 1, 2}};
  if (has_unknown_lines) {
    contents.notes.push_back(fmt::format("line {} is the first that is no OBJ statement. Those were skipped",
                                         line_number(*text, survey.unknown_offset)));
  }
  if (names.empty()) {
    if (survey.widths.count() > 1)
      contents.notes.emplace_back(
          "its vertices have different counts of values, so those after z go by their numbers");
    names = {"x", "y", "z"};
    names.resize(index.columns() - 1);
  }
  const char decimal = options.decimal.value_or(decimal_mark_in(index));
  std::vector<TextColumn> columns{{.is_padding = true}};
  for (std::string& name : names) {
    columns.push_back({std::move(name), decimal});
  }
  contents.table = std::make_shared<TextTable>(std::move(index), std::move(columns));
  return contents;
}

}  // namespace nearglow

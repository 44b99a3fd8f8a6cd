#include "io/ply/header.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "dataset/cells.h"
#include "dataset/column_names.h"
#include "io/encoding.h"
#include "io/header_lines.h"
#include "io/limits.h"

namespace nearglow {
namespace {

using Kind = BinaryType::Kind;

struct NamedType {
  std::string_view name;
  std::string_view sized_name;
  Kind kind;
  std::size_t size_bytes;
};

constexpr std::array<NamedType, 11> named_types{{
    {"char", "int8", Kind::signed_integer, 1},
    {"uchar", "uint8", Kind::unsigned_integer, 1},
    {"short", "int16", Kind::signed_integer, 2},
    {"ushort", "uint16", Kind::unsigned_integer, 2},
    {"int", "int32", Kind::signed_integer, 4},
    {"uint", "uint32", Kind::unsigned_integer, 4},
    {"long", "int64", Kind::signed_integer, 8},
    {"ulong", "uint64", Kind::unsigned_integer, 8},
    {"half", "float16", Kind::floating, 2},
    {"float", "float32", Kind::floating, 4},
    {"double", "float64", Kind::floating, 8},
}};

BinaryType type_named(std::string_view word, std::endian order, const HeaderLines& line) {
  const std::string name = folded(word);
  for (const NamedType& type : named_types) {
    if (name == type.name || name == type.sized_name) return {type.kind, type.size_bytes, order};
  }
  line.fail("has the unknown type " + excerpt(word));
}

/// Empty for text.
std::optional<std::endian> byte_order_on(const HeaderLines& line) {
  const std::string name = line.values().empty() ? "" : folded(line.values().front());
  if (name == "binary_little_endian") return std::endian::little;
  if (name == "binary_big_endian") return std::endian::big;
  if (name != "ascii") line.fail("has the unknown format " + excerpt(name));
  return std::nullopt;
}

PlyElement element_on(const HeaderLines& line) {
  if (line.values().size() < 2) line.fail("has an element without a name and a count");
  return {folded(line.values()[0]), line.count_in(line.values()[1])};
}

PlyProperty property_on(const HeaderLines& line, std::endian order) {
  const std::vector<std::string_view>& words = line.values();
  const bool is_list = !words.empty() && folded(words.front()) == "list";
  const std::size_t name_at = is_list ? 3 : 1;
  if (words.size() <= name_at) line.fail("has a property without a type and a name");

  // The name is the rest of the line, since scanners' fields may have spaces in theirs.
  PlyProperty property{to_utf8({words[name_at].begin(), words.back().end()}),
                       type_named(words[name_at - 1], order, line)};
  if (is_list) property.length_type = type_named(words[1], order, line);
  return property;
}

bool has_property(const PlyElement& element, std::string_view name) {
  return std::ranges::any_of(element.properties,
                             [&](const PlyProperty& property) { return folded(property.name) == name; });
}

/// Splits the elements at the one called "vertex", or else at the first that has an x and a y.
void find_points(std::vector<PlyElement> elements, PlyHeader& header) {
  auto points = std::ranges::find(elements, "vertex", &PlyElement::name);
  if (points == elements.end()) {
    points = std::ranges::find_if(elements, [](const PlyElement& element) {
      return has_property(element, "x") && has_property(element, "y");
    });
  }
  if (points == elements.end()) throw Error("its header has no element \"vertex\", so no points");
  if (points->properties.empty()) throw Error("its header gives the points no properties");
  if (has_property(*points, "packed_position")) {
    throw Error("it holds Gaussian splats in a compressed form. Export them as a plain PLY file");
  }
  header.points = std::move(*points);
  header.after.assign(points + 1, elements.end());
  elements.erase(points, elements.end());
  header.before = std::move(elements);
}

void read_comment(const std::vector<std::string_view>& words, PlyComments& comments) {
  const std::string name = words.size() >= 2 ? to_utf8(words[1]) : "";
  if (words.size() == 2) {
    if (words[0] == "text") comments.texts[name] = false;
    if (words[0] == "int64" || words[0] == "uint64") comments.wide_integers[name] = words[0] == "int64";
  } else if (words.size() == 3) {
    if (words[0] == "text" && words[2] == "literal") comments.texts[name] = true;
    if (words[0] == "name") comments.names[name] = percent_decoded(words[2]);
    if (const auto value = integer_in(words[2]); value && words[0] == "missing")
      comments.missing[name] = *value;
  }
}

}  // namespace

bool PlyElement::has_lists() const {
  return std::ranges::any_of(properties,
                             [](const PlyProperty& property) { return property.length_type.has_value(); });
}

std::string PlyElement::noun() const {
  return excerpt(name) + " record";
}

bool starts_like_ply(std::string_view head) {
  HeaderLines line(head);
  return line.next() && line.keyword() == "ply" && line.values().empty();
}

PlyHeader parse_ply_header(std::string_view file) {
  std::vector<PlyElement> elements;
  std::optional<std::endian> order;
  bool has_format = false;
  std::size_t declarations = 0;
  std::set<std::string> texts;
  PlyComments comments;
  HeaderLines line(file);
  // Any other line is a comment, whether it says so or not.
  while (line.next() && line.keyword() != "end_header") {
    if (line.keyword() == "format") {
      order = byte_order_on(line);
      has_format = true;
    } else if (line.keyword() == "element") {
      if (!has_format) line.fail("has an element before the format is given");
      require_column_count(declarations++);
      elements.push_back(element_on(line));
    } else if (line.keyword() == "comment" && line.values().size() == 2 && line.values()[0] == "utf8") {
      texts.insert(to_utf8(line.values()[1]));
    } else if (line.keyword() == "comment") {
      read_comment(line.values(), comments);
    } else if (line.keyword() == "property") {
      if (elements.empty()) line.fail("has a property before any element");
      require_column_count(declarations++);
      PlyProperty& property =
          elements.back().properties.emplace_back(property_on(line, order.value_or(std::endian::native)));
      property.is_text = order && property.type.size_bytes == 1 && texts.contains(property.name);
    }
  }
  if (line.keyword() != "end_header") line.fail("ends the file, but the header has no end_header");

  PlyHeader header{.is_text = !order, .comments = std::move(comments), .data_offset = line.offset()};
  find_points(std::move(elements), header);
  return header;
}

}  // namespace nearglow

#include "io/pcd/header.h"

#include <fmt/core.h>

#include <limits>

#include "core/error.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "io/encoding.h"
#include "io/header_lines.h"
#include "io/limits.h"

namespace nearglow {
namespace {

using Kind = BinaryType::Kind;
using Encoding = PcdHeader::Encoding;

bool names_fields(const HeaderLines& line) {
  return line.keyword() == "fields" || line.keyword() == "columns";
}

Kind kind_named(std::string_view word, const HeaderLines& line) {
  const std::string letter = folded(word);
  if (letter == "i") return Kind::signed_integer;
  if (letter == "u") return Kind::unsigned_integer;
  if (letter != "f") line.fail("has the unknown type " + excerpt(word));
  return Kind::floating;
}

std::string_view only_value(const HeaderLines& line) {
  if (line.values().empty()) line.fail("lacks its value");
  return line.values().front();
}

Encoding encoding_on(const HeaderLines& line) {
  const std::string name = folded(only_value(line));
  if (name == "binary") return Encoding::binary;
  if (name == "binary_compressed") return Encoding::binary_compressed;
  if (name != "ascii") line.fail("has the unknown encoding " + excerpt(name));
  return Encoding::ascii;
}

/// Applies a FIELDS, COLUMNS, SIZE, TYPE or COUNT line to `fields`, and ignores any other.
void describe_fields(const HeaderLines& line, std::vector<PcdField>& fields) {
  const std::string& keyword = line.keyword();
  const std::vector<std::string_view>& words = line.values();
  if (names_fields(line)) {
    fields.assign(words.size(), {});
  } else if (keyword != "size" && keyword != "type" && keyword != "count") {
    return;
  }
  if (words.size() != fields.size()) {
    line.fail(fmt::format("has {} for {}", counted(words.size(), "value"), counted(fields.size(), "field")));
  }
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (names_fields(line)) fields[i].name = to_utf8(words[i]);
    if (keyword == "size") fields[i].type.size_bytes = line.count_in(words[i]);
    if (keyword == "type") fields[i].type.kind = kind_named(words[i], line);
    if (keyword == "count") fields[i].count = line.count_in(words[i]);
  }
}

void check(const std::vector<PcdField>& fields) {
  std::uint64_t columns = 0;
  for (const PcdField& field : fields) {
    if (!field.type.is_readable() || field.type.size_bytes > sizeof(double)) {
      throw Error(fmt::format("its field {} has a size of {}, which its type cannot have",
                              excerpt(field.name), counted(field.type.size_bytes, "byte")));
    }
    require_column_count(field.count);
    require_column_count(columns += field.count);
  }
  if (columns == 0) throw Error("its header names no fields");
}

Row grid_points(std::optional<Row> width, Row height) {
  if (!width) throw Error("its header has neither POINTS nor WIDTH");
  if (height > 0 && *width > std::numeric_limits<Row>::max() / height) {
    throw Error("its header promises more points than any file can hold");
  }
  return *width * height;
}

}  // namespace

bool starts_like_pcd(std::string_view head) {
  HeaderLines line(head);
  while (line.next() && (line.keyword().starts_with('#') || line.keyword() == "version")) {
  }
  // A table may have a column called "fields", but no line of sizes or counts below it.
  return names_fields(line) && line.next() &&
         (line.keyword() == "size" || line.keyword() == "type" || line.keyword() == "count" ||
          line.keyword() == "width" || line.keyword() == "points");
}

PcdHeader parse_pcd_header(std::string_view file) {
  PcdHeader header;
  std::optional<Row> points;
  std::optional<Row> width;
  Row height = 1;
  HeaderLines line(file);
  while (line.next() && line.keyword() != "data") {
    describe_fields(line, header.fields);
    if (line.keyword() == "points") points = line.count_in(only_value(line));
    if (line.keyword() == "width") width = line.count_in(only_value(line));
    if (line.keyword() == "height") height = line.count_in(only_value(line));
  }
  if (line.keyword() != "data") line.fail("ends the file, but the header has no DATA line");
  check(header.fields);
  header.points = points ? *points : grid_points(width, height);
  header.encoding = encoding_on(line);
  header.data_offset = line.offset();
  return header;
}

}  // namespace nearglow

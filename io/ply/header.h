#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "io/binary_table.h"

namespace nearglow {

struct PlyProperty {
  std::string name;
  BinaryType type;                        ///< Of the value, or of a list's items.
  std::optional<BinaryType> length_type;  ///< Only a list has one.
  bool is_text = false;  ///< A binary list of bytes that a line "comment utf8 NAME" declares to be text.
};

struct PlyElement {
  std::string name;
  Row count = 0;
  std::vector<PlyProperty> properties;

  bool has_lists() const;
  /// What a message calls one of its records.
  std::string noun() const;
};

/// What comments say of the points' properties, by name, for the columns that PLY has no type or name for.
struct PlyComments {
  /// "comment text NAME": it holds indices into the element "text". True if "literal" follows: then only an
  /// empty text is missing.
  std::map<std::string, bool> texts;
  /// "comment int64 NAME" or "comment uint64 NAME": NAME_low and NAME_high are its halves. True if signed.
  std::map<std::string, bool> wide_integers;
  std::map<std::string, Cell> missing;       ///< "comment missing NAME INTEGER".
  std::map<std::string, std::string> names;  ///< "comment name NAME PERCENT-ENCODED": the column's real name.
};

struct PlyHeader {
  bool is_text = false;
  std::vector<PlyElement> before;  ///< The elements that are stored ahead of the points.
  PlyElement points;
  std::vector<PlyElement> after;
  PlyComments comments;
  std::size_t data_offset = 0;
};

bool starts_like_ply(std::string_view head);

/// Throws an Error if the header is faulty, or has no element of points.
PlyHeader parse_ply_header(std::string_view file);

}  // namespace nearglow

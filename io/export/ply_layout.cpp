#include "io/export/ply_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "core/error.h"
#include "dataset/cells.h"
#include "dataset/column_names.h"

namespace nearglow {
namespace {

using Coding = PlyLayout::Coding;
using Field = PlyLayout::Field;

template <class Integer>
bool holds(const ColumnType& type) {
  return type.lowest >= std::numeric_limits<Integer>::min() &&
         type.highest <= std::numeric_limits<Integer>::max();
}

Field field_for(std::size_t column, const ColumnType& type) {
  if (type.kind == ColumnType::text)
    return {column, type.labels ? Coding::label : Coding::row_text, 4, "uint"};
  if (type.kind == ColumnType::float32) return {column, Coding::float32, 4, "float"};
  if (type.kind == ColumnType::float64) return {column};
  if (!type.has_missing) {
    if (holds<std::uint8_t>(type)) return {column, Coding::integer, 1, "uchar"};
    if (holds<std::uint16_t>(type)) return {column, Coding::integer, 2, "ushort"};
    if (holds<std::int32_t>(type)) return {column, Coding::integer, 4, "int"};
    if (holds<std::uint32_t>(type)) return {column, Coding::integer, 4, "uint"};
  }
  if (type.fits_float64()) return {column};

  const bool is_signed = type.highest <= INT64_MAX;
  Field wide{column, Coding::integer, 8, is_signed ? "int64" : "uint64"};
  if (!type.has_missing) return wide;
  if (is_signed ? type.lowest == INT64_MIN : type.highest == UINT64_MAX)
    return {column, Coding::row_text, 4, "uint"};
  wide.missing = is_signed ? Cell(INT64_MIN) : Cell(UINT64_MAX);
  return wide;
}

bool is_ascii_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
bool is_name_character(char c) {
  return is_ascii_letter(c) || (c >= '0' && c <= '9') || c == '_';
}
bool is_split(const Field& field) {
  return field.coding == Coding::integer && field.size_bytes == 8;
}

/// PDAL takes only identifiers for names, and ignores their case. Names that suit as they are go first.
std::vector<std::string> portable_names(const std::vector<Field>& fields) {
  std::vector<std::string> names(fields.size());
  std::unordered_map<std::string, std::size_t> last_suffix;
  const auto claim = [&](std::size_t i, const std::string& name) {
    std::vector<std::string> keys{folded(name)};
    if (is_split(fields[i])) keys.insert(keys.end(), {folded(name) + "_low", folded(name) + "_high"});
    if (std::ranges::any_of(keys, [&](const std::string& key) { return last_suffix.contains(key); })) return;
    for (const std::string& key : keys) {
      last_suffix[key] = 1;
    }
    names[i] = name;
  };
  std::vector<std::string> stems;
  for (const Field& field : fields) {
    std::string& stem =
        stems.emplace_back(is_ascii_letter(field.name.front()) ? field.name : "c" + field.name);
    std::ranges::replace_if(stem, std::not_fn(is_name_character), '_');
    if (stem == field.name) claim(stems.size() - 1, stem);
  }
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (names[i].empty()) claim(i, stems[i]);
    while (names[i].empty()) {
      claim(i, fmt::format("{}_{}", stems[i], ++last_suffix.try_emplace(folded(stems[i]), 1).first->second));
    }
  }
  return names;
}

std::string percent_encoded(std::string_view text) {
  std::string ascii;
  for (const unsigned char byte : text) {
    ascii += byte > ' ' && byte <= '~' && byte != '%' ? std::string(1, static_cast<char>(byte))
                                                      : fmt::format("%{:02X}", byte);
  }
  return ascii;
}

/// Few programs unpack a colour, so its channels follow it, unless their names are taken.
void add_packed_color(std::size_t column, const std::vector<std::string>& names, std::vector<Field>& fields) {
  fields.push_back({column, Coding::packed_color, 4, "uint", names[column]});
  const auto is_channel = [](const std::string& name) {
    return name == "red" || name == "green" || name == "blue";
  };
  if (std::ranges::any_of(names, is_channel, folded)) return;
  for (const auto& [name, shift] : {std::pair("red", 16), {"green", 8}, {"blue", 0}}) {
    fields.push_back({column, Coding::packed_color, 1, "uchar", name, shift});
  }
}

/// Programs look for x, y and z, so those come first, whatever the axes are called.
std::vector<Field> fields_of(const ExportBatches& batches, const std::vector<ColumnType>& types) {
  std::vector<Field> fields;
  std::vector<bool> is_written(types.size());
  for (const std::size_t column : batches.axes()) {
    const ColumnType& type = types[column];
    const std::string name(1, "xyz"[fields.size()]);
    fields.emplace_back(type.kind == ColumnType::float32 ? field_for(column, type) : Field{column}).name =
        name;
    if (batches.names()[column] == name && type.kind != ColumnType::text && type.fits_float64())
      is_written[column] = true;
  }
  for (std::size_t column = 0; column < types.size(); ++column) {
    if (is_written[column]) continue;
    if (column == batches.packed_color() && types[column].kind != ColumnType::text &&
        !types[column].has_missing) {
      add_packed_color(column, batches.names(), fields);
      continue;
    }
    std::string& name = fields.emplace_back(field_for(column, types[column])).name = batches.names()[column];
    std::ranges::replace_if(
        name, [](unsigned char sign) { return sign <= ' '; }, '_');
    // Beside two axes, a column called z would be taken for a third.
    if (batches.axes().size() == 2 && folded(name) == "z") name += "_2";
  }
  return fields;
}

/// The first two texts are kept for false and true, so that other programs see 0 and 1.
void number_booleans(const std::set<std::string>& values, std::vector<std::string>& labels, Field& field) {
  for (const std::string& value : values) {
    const std::optional<bool> truth = boolean_in(value);
    if (!truth) continue;
    std::string& spelling = labels[*truth ? 1 : 0];
    if (spelling.empty()) spelling = value;
    if (spelling == value) field.index_of_label[value] = *truth ? 1 : 0;
  }
}

}  // namespace

PlyLayout::PlyLayout(const ExportBatches& batches, const std::vector<ColumnType>& types)
    : rows(batches.rows().count()), fields(fields_of(batches, types)) {
  std::vector<std::string> names(fields.size());
  std::ranges::transform(fields, names.begin(), &Field::name);
  names = distinct_names(std::move(names));
  const auto has_booleans = [&](const Field& field) {
    return field.coding == Coding::label && batches.columns()[field.column].info.is_boolean;
  };
  if (std::ranges::any_of(fields, has_booleans)) labels.resize(2);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    Field& field = fields[i];
    field.name = names[i];
    field.is_literal = batches.columns()[field.column].info.has_nulls;
    if (field.coding == Coding::row_text) {
      field.text_slot = row_texts.size();
      row_texts.push_back(field.column);
    } else if (const auto& values = types[field.column].labels; values && field.coding == Coding::label) {
      if (has_booleans(field)) number_booleans(*values, labels, field);
      for (const std::string& label : *values) {
        if (field.index_of_label.emplace(label, labels.size()).second) labels.push_back(label);
      }
    }
  }
  if (labels.size() + rows * row_texts.size() > UINT32_MAX)
    throw Error("PLY cannot hold so many different texts. Export Parquet or CSV");
}

std::string PlyLayout::header() const {
  std::string comments;
  std::string properties;
  const std::vector<std::string> names = portable_names(fields);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const Field& field = fields[i];
    const std::string& name = names[i];
    if (name != field.name)
      comments += fmt::format("comment name {} {}\n", name, percent_encoded(field.name));
    if (field.coding == Coding::label || field.coding == Coding::row_text)
      comments += fmt::format("comment text {}{}\n", name, field.is_literal ? " literal" : "");
    if (field.missing) comments += fmt::format("comment missing {} {}\n", name, text_of(*field.missing));
    if (is_split(field)) {
      comments += fmt::format("comment {} {}\n", field.type, name);
      properties += fmt::format("property uint {0}_low\nproperty {1} {0}_high\n", name,
                                field.type == "int64" ? "int" : "uint");
    } else {
      properties += fmt::format("property {} {}\n", field.type, name);
    }
  }
  const Row texts = labels.size() + rows * row_texts.size();
  return fmt::format("ply\nformat binary_little_endian 1.0\n{}element vertex {}\n{}{}end_header\n", comments,
                     rows, properties,
                     texts > 0 ? fmt::format("element text {}\nproperty list uint uchar utf8\n", texts) : "");
}

}  // namespace nearglow

#include "io/hdf5/data_frame.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "dataset/added_columns.h"
#include "dataset/cells.h"
#include "dataset/coloring.h"
#include "dataset/number.h"
#include "io/hdf5/categorical.h"

namespace nearglow {
namespace {

ColumnSource list_column(const Hdf5Node& node, Hdf5Tables& tables) {
  const Hdf5Array array(node);
  if (array.shape.size() != 1 || !array.type.is_plain())
    throw Unreadable(excerpt(node.path()) + " is not a column");
  return tables.columns_of(array, "").front();
}

/// A nullable column has its values, and a mask that is true where they are missing.
ColumnSource masked_column(const Hdf5Node& group, Hdf5Tables& tables) {
  ColumnSource source = list_column(group.at("values"), tables);
  const std::shared_ptr<const Table> mask = list_column(group.at("mask"), tables).table;
  if (mask->rows() != source.table->rows())
    throw Error("the mask of " + excerpt(group.path()) + " does not fit its values");
  const auto masking = [values = source.table, mask]<class Item>(auto read, Item missing) {
    return [values, mask, read, missing](Row first, std::span<Item> out) {
      constexpr std::array<std::size_t, 1> only{0};
      std::vector<double> is_missing(out.size());
      mask->read_numbers(only, first, is_missing);
      ((*values).*read)(only, first, out);
      for (std::size_t i = 0; i < out.size(); ++i) {
        if (is_missing[i] != 0) out[i] = missing;
      }
    };
  };
  source.info.has_nulls = true;
  source.table = with_columns(source.table, {{"masked", source.info, masking(&Table::read_cells, Cell()),
                                              masking(&Table::read_numbers, not_a_number)}});
  source.column = 1;
  return source;
}

ColumnSource plain_column(const Hdf5Node& node, Hdf5Tables& tables) {
  return node.has("mask") ? masked_column(node, tables) : list_column(node, tables);
}

/// In the file's order, with the colours that scanpy keeps for the column `name`.
std::vector<DeclaredCategory> categories_in(const Hdf5Node& list, const std::string& name, Row rows,
                                            const std::optional<Hdf5Node>& uns, Hdf5Tables& tables) {
  // An array that was never written takes no room in the file, however long it is.
  const auto bounded = [&](const Hdf5Node& node) {
    ColumnSource items = plain_column(node, tables);
    if (items.table->rows() > std::max<Row>(rows, 1'000'000))
      throw Unreadable(excerpt(node.path()) + " has more categories than there are rows");
    return items;
  };
  const ColumnSource stored = bounded(list);
  const std::vector<std::string> texts = texts_of(stored);
  std::vector<std::string> colors;
  tables.unless_unreadable([&] {
    if (const auto node = uns ? uns->find(name + "_colors") : std::nullopt) colors = texts_of(bounded(*node));
  });
  std::vector<DeclaredCategory> declared(texts.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    declared[i].value = !stored.info.is_boolean ? texts[i] : texts[i] == "0" ? "False" : "True";
    // scanpy also drops a list that is too short. A colour may end with its opacity.
    if (colors.size() >= texts.size())
      declared[i].color = parse_color(colors[i].substr(0, colors[i].starts_with('#') ? 7 : SIZE_MAX));
  }
  if (colors.size() >= texts.size() &&
      !std::ranges::all_of(declared, [](const auto& one) { return one.color.has_value(); }))
    tables.leave_out(excerpt("uns/" + name + "_colors") + " has colours that are not written as #RRGGBB");
  return declared;
}

ColumnSource frame_column(const Hdf5Node& frame, const std::string& name, const std::optional<Hdf5Node>& uns,
                          Hdf5Tables& tables) {
  const Hdf5Node node = frame.at(name);
  // AnnData 0.7 kept the categories in a group of their own.
  const std::optional<Hdf5Node> categories =
      node.is_group() ? node.find("categories") : frame.find("__categories/" + name);
  if (!categories) return plain_column(node, tables);
  ColumnSource codes = list_column(node.is_group() ? node.at("codes") : node, tables);
  codes.name = name;
  return categorical_column(codes, categories_in(*categories, name, codes.table->rows(), uns, tables),
                            tables.file_name());
}

/// Before AnnData 0.7, a frame was one array of records.
DataFrame read_record_frame(const Hdf5Node& frame, const std::optional<Hdf5Node>& uns, Hdf5Tables& tables) {
  const Hdf5Array records(frame);
  if (records.shape.size() != 1) throw Error(excerpt(frame.path()) + " is not a table");
  DataFrame read{records.shape[0], tables.columns_of(records, "")};
  for (ColumnSource& column : read.columns) {
    const std::optional<Hdf5Node> list = uns ? uns->find(column.name + "_categories") : std::nullopt;
    if (list && column.info.storage == ColumnInfo::Storage::integer)
      column = categorical_column(column, categories_in(*list, column.name, read.rows, uns, tables),
                                  tables.file_name());
  }
  return read;
}

}  // namespace

DataFrame read_data_frame(const Hdf5Node& frame, const std::optional<Hdf5Node>& uns, Hdf5Tables& tables) {
  if (!frame.is_group()) return read_record_frame(frame, uns, tables);
  const std::string index = frame.text("_index");
  if (index.empty())
    throw Unreadable(excerpt(frame.path()) + " is not a data frame, since it names no index");
  DataFrame read{.columns = {frame_column(frame, index, uns, tables)}};
  read.rows = read.columns.front().table->rows();
  read.columns.front().name = index == "_index" ? "index" : index;
  for (const std::string& name : frame.texts("column-order")) {
    if (name == index) continue;
    tables.unless_unreadable([&] {
      ColumnSource column = frame_column(frame, name, uns, tables);
      if (column.table->rows() != read.rows)
        throw Error(excerpt(frame.path() + '/' + name) + " does not have the length of its index");
      column.name = name;
      read.columns.push_back(std::move(column));
    });
  }
  return read;
}

std::vector<std::string> texts_of(const ColumnSource& source) {
  require_host_memory(source.table->rows(), sizeof(Cell) + sizeof(std::string), "a list of names");
  std::vector<Cell> cells(source.table->rows());
  source.table->read_cells({&source.column, 1}, 0, cells);
  std::vector<std::string> texts(cells.size());
  std::ranges::transform(cells, texts.begin(), [](const Cell& cell) { return text_of(cell); });
  return texts;
}

}  // namespace nearglow

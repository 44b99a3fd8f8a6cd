#pragma once

#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>

#include <algorithm>
#include <map>

#include "io/arrow/geo.h"
#include "io/arrow/table.h"
#include "io/export/arrow_columns.h"
#include "io/sets/joined_table.h"

namespace nearglow {

using SharedArray = std::shared_ptr<arrow::Array>;
using SharedType = std::shared_ptr<arrow::DataType>;

/// The source's arrays that are copied as they are, since text would lose their types, by their columns'
/// names. In a set, those that have one type in all files.
class CopiedArrays {
 public:
  explicit CopiedArrays(const Table& stored) {
    const auto* set = dynamic_cast<const JoinedTable*>(&stored);
    if (set == nullptr) add_file(stored, 0);
    for (std::size_t part = 0; set != nullptr && part < set->parts().size(); ++part) {
      add_file(set->parts()[part].table->stored(), set->start_of(part));
    }
    for (std::size_t column = 0; set != nullptr && column < set->names().size(); ++column) {
      for (std::size_t part = 0; part < files_.size(); ++part) {
        if (set->column_in(part, column) && !files_[part].leaves.contains(set->names()[column]))
          types_.erase(set->names()[column]);
      }
    }
    std::erase_if(types_, [](const auto& named) { return named.second == nullptr; });
    if (!geo_ || !std::ranges::all_of(geo_->names, [&](const std::string& name) { return has(name); }))
      geo_.reset();
  }

  bool has(const std::string& name) const { return types_.contains(name); }
  /// Null unless the geometries are copied.
  const GeoColumns* geo() const { return geo_ ? &*geo_ : nullptr; }

  SharedArray take(const std::string& name, std::span<const Row> rows) const {
    arrow::ArrayVector pieces{
        written(arrow::MakeArrayOfNull(types_.at(name), 0, arrow::system_memory_pool()))};
    while (!rows.empty()) {
      const auto next = std::ranges::upper_bound(files_, rows.front(), {}, &File::start);
      const File& file = *(next - 1);
      std::vector<Row> own(rows.begin(),
                           next == files_.end() ? rows.end() : std::ranges::lower_bound(rows, next->start));
      rows = rows.subspan(own.size());
      std::ranges::for_each(own, [&](Row& row) { row -= file.start; });
      pieces.push_back(written(
          file.leaves.contains(name)
              ? file.table->take(file.leaves.at(name), own)
              : arrow::MakeArrayOfNull(types_.at(name), std::ssize(own), arrow::system_memory_pool())));
    }
    return pieces.size() <= 2 ? pieces.back()
                              : written(arrow::Concatenate(pieces, arrow::system_memory_pool()));
  }

 private:
  struct File {
    const ArrowTable* table = nullptr;
    Row start = 0;
    std::map<std::string, Leaf> leaves;
  };

  void add_file(const Table& any, Row start) {
    File& file = files_.emplace_back(File{dynamic_cast<const ArrowTable*>(&any), start});
    if (file.table == nullptr) return;
    const std::vector<Leaf>& leaves = file.table->leaves();
    for (std::size_t i = 0; i < leaves.size(); ++i) {
      const ColumnInfo info = any.info(i);
      const bool holds_points = i + 1 < leaves.size() && leaves[i + 1].wkb_axis == 0;
      if (info.time || info.duration || info.is_boolean || holds_points)
        file.leaves[any.names()[i]] = leaves[i];
    }
    const GeoColumns geo(file.table->schema());
    for (const std::string& name : geo.names) {
      file.leaves[name] = {name, file.table->schema().GetFieldIndex(name)};
    }
    if (!geo_ && !geo.names.empty()) geo_ = geo;
    for (const auto& [name, leaf] : file.leaves) {
      const SharedType type = written(file.table->take(leaf, {}))->type();
      SharedType& common = types_.try_emplace(name, type).first->second;
      if (common != nullptr && !common->Equals(type)) common = nullptr;
    }
  }

  std::vector<File> files_;
  std::map<std::string, SharedType> types_;
  std::optional<GeoColumns> geo_;
};

}  // namespace nearglow

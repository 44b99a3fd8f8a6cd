#include "io/arrow/table.h"

#include <arrow/array.h>
#include <arrow/array/builder_base.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "dataset/cells.h"
#include "dataset/column_names.h"
#include "dataset/number.h"
#include "io/arrow/cells.h"
#include "io/arrow/geo.h"

namespace nearglow {
namespace {

std::optional<double> coordinate_at(const arrow::Array& array, std::int64_t index, std::size_t axis) {
  if (index == no_index) return std::nullopt;
  const std::optional<WkbPoint> point = parse_wkb_point(bytes_at(array, index).value_or(""));
  return point && axis < point->dimensions ? std::optional(point->coordinates[axis]) : std::nullopt;
}

Cell cell_of(const Leaf& leaf, const arrow::Array& array, std::int64_t index) {
  if (!leaf.wkb_axis) return index == no_index ? Cell() : cell_at(array, index);
  const std::optional<double> coordinate = coordinate_at(array, index, *leaf.wkb_axis);
  return coordinate ? Cell(*coordinate) : Cell();
}

void write_numbers(const Leaf& leaf, const LeafValues& values, std::span<double> out, std::size_t step) {
  if (!leaf.wkb_axis) return numbers_at(*values.array, values.indices, out, step);
  for (std::size_t i = 0; i < values.indices.size(); ++i) {
    out[i * step] = coordinate_at(*values.array, values.indices[i], *leaf.wkb_axis).value_or(not_a_number);
  }
}

}  // namespace

ArrowTable::ArrowTable(std::unique_ptr<ArrowChunks> chunks)
    : chunks_(std::move(chunks)), group_starts_(chunks_->group_starts()), leaves_(leaves_of(*chunks_)) {
  group_starts_.erase(std::unique(group_starts_.begin(), group_starts_.end()), group_starts_.end());
  drop_copies_of_parts();
  for (const Leaf& leaf : leaves_) {
    names_.push_back(leaf.name);
    infos_.push_back(info_of(leaf.wkb_axis ? *arrow::float64() : *no_values_of(leaf, *chunks_)->type()));
  }
  names_ = distinct_names(std::move(names_));
}

std::vector<Row> ArrowTable::batch_starts() const {
  return is_on_disk() ? group_starts_ : Table::batch_starts();
}

std::vector<Row> ArrowTable::quick_rows(std::size_t most) const {
  if (!is_on_disk() || most == 0) return Table::quick_rows(most);
  // Each group costs a page of each column, and its later rows cost all the pages before them.
  constexpr std::size_t most_groups = 128;
  const std::size_t groups =
      std::clamp<std::size_t>(std::min(group_starts_.size() - 1, most / 16), 1, most_groups);
  return leading_rows(group_starts_, groups, most / groups);
}

template <class Item, class Write>
void ArrowTable::for_each_run(std::span<const std::size_t> columns, Row first, std::span<Item> out,
                              const Write& write) const {
  const std::size_t step = columns.size();
  for (std::size_t slot = 0; slot < step; ++slot) {
    const Leaf& leaf = leaves_[columns[slot]];
    for (Row done = 0; done < out.size() / step;) {
      const LeafValues values = values_from(leaf, *chunks_, first + done, out.size() / step - done);
      write(leaf, values, out.subspan(done * step + slot));
      done += values.indices.size();
    }
  }
}

void ArrowTable::read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const {
  for_each_run(columns, first, out, [&](const Leaf& leaf, const LeafValues& values, std::span<Cell> part) {
    for (std::size_t i = 0; i < values.indices.size(); ++i) {
      part[i * columns.size()] = cell_of(leaf, *values.array, values.indices[i]);
    }
  });
}

void ArrowTable::read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const {
  for_each_run(columns, first, out, [&](const Leaf& leaf, const LeafValues& values, std::span<double> part) {
    write_numbers(leaf, values, part, columns.size());
  });
}

arrow::Result<std::shared_ptr<arrow::Array>> ArrowTable::take(const Leaf& leaf,
                                                              std::span<const Row> rows) const {
  ARROW_ASSIGN_OR_RAISE(const auto builder, arrow::MakeBuilder(no_values_of(leaf, *chunks_)->type(),
                                                               arrow::system_memory_pool()));
  while (!rows.empty()) {
    const Row first = rows.front();
    const LeafValues values =
        values_from(leaf, *chunks_, first, std::min(rows.back() - first + 1, table_batch_rows));
    ARROW_RETURN_IF(!values.array->type()->Equals(builder->type()),
                    arrow::Status::TypeError("a column does not have the type that its file declares"));
    const arrow::ArraySpan stored(*values.array->data());
    for (; !rows.empty() && rows.front() - first < values.indices.size(); rows = rows.subspan(1)) {
      const std::int64_t index = values.indices[rows.front() - first];
      ARROW_RETURN_NOT_OK(index == no_index ? builder->AppendNull()
                                            : builder->AppendArraySlice(stored, index, 1));
    }
  }
  return builder->Finish();
}

bool ArrowTable::have_equal_numbers(std::size_t a, std::size_t b) const {
  std::vector<double> pairs;
  for (Row first = 0; first < rows(); first += table_batch_rows) {
    pairs.resize(2 * std::min(table_batch_rows, rows() - first));
    read_numbers(std::array{a, b}, first, pairs);
    for (std::size_t i = 0; i < pairs.size(); i += 2) {
      if (pairs[i] != pairs[i + 1] && !(std::isnan(pairs[i]) && std::isnan(pairs[i + 1]))) return false;
    }
  }
  return true;
}

/// An export has both a geometry and its coordinates, as "geometry.x" and so on, and they should not come
/// twice.
void ArrowTable::drop_copies_of_parts() {
  const auto is_part = [](const Leaf& leaf) { return leaf.wkb_axis || !leaf.path.empty(); };
  std::map<std::string, std::size_t> parts;
  for (std::size_t i = 0; i < leaves_.size(); ++i) {
    if (is_part(leaves_[i])) parts.emplace(leaves_[i].name, i);
  }
  std::vector<Leaf> kept;
  for (std::size_t i = 0; i < leaves_.size(); ++i) {
    const auto part = is_part(leaves_[i]) ? parts.end() : parts.find(leaves_[i].name);
    const bool is_copy = part != parts.end() &&
                         schema().field(leaves_[i].column)->type()->id() == arrow::Type::DOUBLE &&
                         have_equal_numbers(i, part->second);
    if (!is_copy) kept.push_back(leaves_[i]);
  }
  leaves_ = std::move(kept);
}

CoordinateSystem ArrowTable::coordinate_system() const {
  return GeoColumns(schema()).system;
}

std::vector<std::size_t> ArrowTable::coordinate_columns() const {
  const std::string geometry = GeoColumns(schema()).primary;
  const int column = geometry.empty() ? -1 : schema().GetFieldIndex(geometry);
  std::vector<std::size_t> columns;
  for (const char* axis : {".x", ".y", ".z"}) {
    const auto leaf = std::ranges::find_if(
        leaves_, [&](const Leaf& part) { return part.column == column && part.name == geometry + axis; });
    if (leaf == leaves_.end()) break;
    columns.push_back(leaf - leaves_.begin());
  }
  if (columns.size() < 2) columns.clear();
  return columns;
}

Contents flat_contents(std::string format, std::unique_ptr<ArrowChunks> chunks) {
  const auto table = std::make_shared<ArrowTable>(std::move(chunks));
  return {.format = std::move(format), .table = table, .axes = table->coordinate_columns()};
}

}  // namespace nearglow

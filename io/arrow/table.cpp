#include <arrow/array.h>
#include <arrow/chunk_resolver.h>
#include <arrow/table.h>

#include <algorithm>

#include "dataset/column_names.h"
#include "dataset/number.h"
#include "io/arrow/cells.h"
#include "io/arrow/leaves.h"
#include "io/arrow/source.h"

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

class ArrowTable final : public Table {
 public:
  ArrowTable(std::shared_ptr<ArrowMemory> memory, std::shared_ptr<arrow::Table> arrays)
      : memory_(std::move(memory)), arrays_(std::move(arrays)), leaves_(leaves_of(*arrays_)) {
    for (const Leaf& leaf : leaves_) {
      names_.push_back(leaf.name);
    }
    names_ = distinct_names(std::move(names_));
    for (const std::shared_ptr<arrow::ChunkedArray>& column : arrays_->columns()) {
      resolvers_.emplace_back(column->chunks());
    }
  }

  Row rows() const override { return arrays_->num_rows(); }
  const std::vector<std::string>& names() const override { return names_; }

  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override {
    for_each_run(columns, first, out, [&](const Leaf& leaf, const LeafValues& values, std::span<Cell> part) {
      for (std::size_t i = 0; i < values.indices.size(); ++i) {
        part[i * columns.size()] = cell_of(leaf, *values.array, values.indices[i]);
      }
    });
  }

  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override {
    for_each_run(columns, first, out,
                 [&](const Leaf& leaf, const LeafValues& values, std::span<double> part) {
                   write_numbers(leaf, values, part, columns.size());
                 });
  }

 private:
  /// Calls `write` for each run of a column's values within one chunk, with `out` starting at the run's first
  /// slot.
  template <class Item, class Write>
  void for_each_run(std::span<const std::size_t> columns, Row first, std::span<Item> out,
                    const Write& write) const {
    const std::size_t step = columns.size();
    for (std::size_t slot = 0; slot < step; ++slot) {
      const Leaf& leaf = leaves_[columns[slot]];
      for (Row done = 0; done < out.size() / step;) {
        const LeafValues values = values_from(leaf, first + done, out.size() / step - done);
        write(leaf, values, out.subspan(done * step + slot));
        done += values.indices.size();
      }
    }
  }

  /// At most `count` values from the row `first` on: as many as lie in the same chunk.
  LeafValues values_from(const Leaf& leaf, Row first, Row count) const {
    const arrow::ChunkLocation at = resolvers_[leaf.column].Resolve(static_cast<std::int64_t>(first));
    const auto& chunk = arrays_->column(leaf.column)->chunks()[at.chunk_index];
    return select_values(leaf, chunk, at.index_in_chunk,
                         std::min(static_cast<std::int64_t>(count), chunk->length() - at.index_in_chunk));
  }

  std::shared_ptr<ArrowMemory> memory_;  ///< First, so that it is destroyed last.
  std::shared_ptr<arrow::Table> arrays_;
  std::vector<Leaf> leaves_;
  std::vector<std::string> names_;
  std::vector<arrow::ChunkResolver> resolvers_;  ///< One for each of Arrow's columns.
};

}  // namespace

std::shared_ptr<const Table> flat_table(std::shared_ptr<ArrowMemory> memory,
                                        std::shared_ptr<arrow::Table> arrays) {
  return std::make_shared<ArrowTable>(std::move(memory), std::move(arrays));
}

}  // namespace nearglow

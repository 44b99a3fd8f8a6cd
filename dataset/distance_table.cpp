#include "dataset/distance_table.h"

#include <algorithm>
#include <cmath>

#include "core/buffer.h"
#include "core/text.h"
#include "dataset/added_columns.h"
#include "dataset/column_names.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

template <class Value>
using SharedBufferOf = std::shared_ptr<const Buffer<Value>>;

/// It is missing wherever the distance is infinite.
template <class Value>
AddedColumn measured_column(std::string name, ColumnInfo::Storage storage, SharedBufferOf<Value> values,
                            const SharedBufferOf<double>& distances) {
  const auto reader = [&]<class Item>(Item missing) {
    return [=](Row row, std::span<Item> items) {
      for (Item& item : items) {
        item = std::isinf((*distances)[row]) ? missing : static_cast<Item>((*values)[row]);
        ++row;
      }
    };
  };
  return {std::move(name), {.storage = storage}, reader(Cell()), reader(not_a_number)};
}

}  // namespace

std::shared_ptr<const Table> with_distances(std::shared_ptr<const Table> table, const Positions& positions,
                                            const Positions& others, Engine& engine,
                                            const ProgressRange& progress) {
  const std::string what = "the distances of " + counted(positions.count, "point");
  const auto distances = std::make_shared<Buffer<double>>(positions.count, what);
  const auto nearest = std::make_shared<Buffer<Row>>(positions.count, what);
  engine.index(others, nullptr, progress.part(0, 0.3))
      ->search(positions, NeighbourQuery::nearest(1, {distances->data(), nearest->data()}),
               progress.part(0.3, 1));

  using enum ColumnInfo::Storage;
  std::vector<AddedColumn> added{
      measured_column<double>(unused_name("distance", table->names()), float64, distances, distances),
      measured_column<Row>(unused_name("nearest_row", table->names()), integer, nearest, distances)};
  return with_columns(std::move(table), std::move(added));
}

}  // namespace nearglow

#include "io/sets/joined_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/error.h"
#include "core/text.h"
#include "dataset/cells.h"
#include "dataset/column_names.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

using Storage = ColumnInfo::Storage;

std::optional<TimeUnit> unit_of(const ColumnInfo& info) {
  return info.time ? std::optional(info.time->unit) : info.duration;
}

double tick_seconds(const TimeUnit& unit) {
  return static_cast<double>(unit.seconds) / static_cast<double>(unit.per);
}

/// Whether both or neither hold times, of one kind and in units that convert.
bool have_like_times(const ColumnInfo& one, const ColumnInfo& other) {
  const std::optional<TimeUnit> unit = unit_of(one);
  const std::optional<TimeUnit> other_unit = unit_of(other);
  if (!unit || !other_unit) return !unit && !other_unit;
  const auto kind_of = [](const ColumnInfo& info) {
    return info.time ? std::optional(std::pair(info.time->kind, info.time->is_utc)) : std::nullopt;
  };
  return kind_of(one) == kind_of(other) && unit->months == other_unit->months;
}

/// Makes `info` hold the values of `more` too.
void widen(ColumnInfo& info, const ColumnInfo& more) {
  if (info.storage != more.storage)
    info.storage =
        info.storage == Storage::text || more.storage == Storage::text ? Storage::text : Storage::float64;
  info.is_boolean = info.is_boolean && more.is_boolean;
  info.has_nulls = info.has_nulls || more.has_nulls;
  info.decimals = info.decimals && more.decimals ? std::max(info.decimals, more.decimals) : std::nullopt;
  const std::optional<TimeUnit> unit = unit_of(info);
  const std::optional<TimeUnit> other_unit = unit_of(more);
  if (!unit || !other_unit || tick_seconds(*other_unit) >= tick_seconds(*unit)) return;
  info.time = more.time;
  info.duration = more.duration;
}

}  // namespace

JoinedTable::JoinedTable(std::vector<Part> parts) : parts_(std::move(parts)) {
  for (const Part& part : parts_) {
    starts_.push_back(starts_.back() + part.table->rows());
    is_typed_ = is_typed_ && part.table->is_typed();
    is_on_disk_ = is_on_disk_ || part.table->is_on_disk();
  }
  join_columns();
  join_systems();
}

void JoinedTable::join_columns() {
  std::unordered_map<std::string, std::size_t> index_of;
  std::vector<const Part*> first_with;
  std::unordered_map<std::string, std::size_t> index_of_folded;
  for (const Part& part : parts_) {
    std::vector<std::optional<std::size_t>>& own_columns = own_columns_.emplace_back();
    for (const std::size_t own : part.table->all_columns()) {
      const std::string& name = part.table->names()[own];
      const ColumnInfo info = is_typed_ ? part.table->info(own) : ColumnInfo();
      // A name that differs only in case is the same column, unless the file has both.
      const auto alike = index_of_folded.find(folded(name));
      const bool is_alike = !index_of.contains(name) && alike != index_of_folded.end() &&
                            std::ranges::count(part.table->names(), alike->first, folded) == 1;
      const std::size_t column =
          is_alike ? alike->second : index_of.try_emplace(name, names_.size()).first->second;
      if (column == names_.size()) {
        names_.push_back(name);
        index_of_folded.try_emplace(folded(name), column);
        infos_.push_back(info);
        first_with.push_back(nullptr);
      }
      if (part.table->has_only_nulls(own)) continue;
      if (first_with[column] == nullptr) {
        infos_[column] = info;
        first_with[column] = &part;
      }
      if (!have_like_times(infos_[column], info)) {
        throw Error(fmt::format("{}: its column {} does not hold the same kind of times as in {}", part.name,
                                excerpt(name), first_with[column]->name));
      }
      widen(infos_[column], info);
      own_columns.resize(std::max(own_columns.size(), column + 1));
      own_columns[column] = own;
    }
  }
}

void JoinedTable::join_systems() {
  const Part* referenced = nullptr;
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const Part& part = parts_[index];
    const auto* file = dynamic_cast<const Georeferenced*>(part.table.get());
    const CoordinateSystem system = file != nullptr ? file->coordinate_system() : CoordinateSystem();
    if (file == nullptr || !system.is_known()) {
      unreferenced_.push_back(part.name);
      continue;
    }
    if (referenced != nullptr && !system_.agrees_with(system)) {
      const std::string theirs = system_.label() == system.label() ? "another of that name" : system_.label();
      throw Error(fmt::format("{}: its coordinate system is {}, and that of {} is {}", part.name,
                              system.label(), referenced->name, theirs));
    }
    // The one that says the most stands for all, so that two systems of heights are compared too.
    if (referenced != nullptr && system.label().size() <= system_.label().size()) continue;
    referenced = &part;
    system_ = system;
    coordinate_columns_ = file->coordinate_columns();
    for (std::size_t& column : coordinate_columns_) {
      column = column_from(index, column);
    }
  }
  if (referenced == nullptr) unreferenced_.clear();
}

std::vector<Row> JoinedTable::batch_starts() const {
  std::vector<Row> all{0};
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    for (const Row row : parts_[part].table->batch_starts()) {
      if (row > 0) all.push_back(starts_[part] + row);
    }
  }
  return all;
}

std::vector<Row> JoinedTable::quick_rows(std::size_t most) const {
  const auto share_before = [&](std::size_t part) {
    const double fraction = static_cast<double>(starts_[part]) / static_cast<double>(rows());
    return most >= rows() ? starts_[part] : static_cast<Row>(fraction * static_cast<double>(most));
  };
  std::vector<Row> all;
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    for (const Row row : parts_[part].table->quick_rows(share_before(part + 1) - share_before(part))) {
      all.push_back(starts_[part] + row);
    }
  }
  return all;
}

void JoinedTable::keep_rows(std::span<const Row> rows) const {
  while (!rows.empty()) {
    const std::size_t part = part_of(rows.front());
    std::vector<Row> own(rows.begin(), std::ranges::lower_bound(rows, starts_[part + 1]));
    std::ranges::for_each(own, [&](Row& row) { row -= starts_[part]; });
    parts_[part].table->keep_rows(own);
    rows = rows.subspan(own.size());
  }
}

std::size_t JoinedTable::part_of(Row row) const {
  return std::ranges::upper_bound(starts_, row) - starts_.begin() - 1;
}

std::optional<std::size_t> JoinedTable::column_in(std::size_t part, std::size_t column) const {
  return column < own_columns_[part].size() ? own_columns_[part][column] : std::nullopt;
}

std::size_t JoinedTable::column_from(std::size_t part, std::size_t own_column) const {
  const auto found = std::ranges::find(own_columns_[part], own_column);
  if (found != own_columns_[part].end()) return found - own_columns_[part].begin();
  // It has only nulls.
  return std::ranges::find(names_, folded(parts_[part].table->names()[own_column]), folded) - names_.begin();
}

double JoinedTable::tick_factor(const ColumnInfo& own, std::size_t column) const {
  const std::optional<TimeUnit> from = unit_of(own);
  const std::optional<TimeUnit> to = unit_of(infos_[column]);
  return from && to && from != to ? std::round(tick_seconds(*from) / tick_seconds(*to)) : 1;
}

void JoinedTable::convert(Cell& cell, const ColumnInfo& own, std::size_t column) const {
  if (const auto* number = std::get_if<float>(&cell);
      number != nullptr && infos_[column].storage != Storage::float32)
    cell = static_cast<double>(*number);
  if (auto* integer = std::get_if<std::int64_t>(&cell)) {
    std::int64_t ticks = 0;
    if (!is_typed_ && own.time) {
      cell = text_of(static_cast<double>(*integer), *own.time);
    } else if (!__builtin_mul_overflow(*integer, static_cast<std::int64_t>(tick_factor(own, column)),
                                       &ticks)) {
      cell = infos_[column].holds_floats() ? Cell(static_cast<double>(ticks)) : Cell(ticks);
    } else {
      cell = {};
    }
  }
  if (const auto* integer = std::get_if<std::uint64_t>(&cell);
      integer != nullptr && infos_[column].holds_floats())
    cell = static_cast<double>(*integer);
  const bool stays_null = is_typed_ && std::holds_alternative<std::monostate>(cell);
  if (infos_[column].storage == Storage::text && !stays_null) cell = text_of(cell);
}

template <class Item, class Read>
void JoinedTable::read(std::span<const std::size_t> columns, Row first, std::span<Item> out,
                       const Item& missing, const Read& read_part) const {
  const std::size_t width = columns.size();
  while (!out.empty()) {
    const std::size_t part = part_of(first);
    const Row count = std::min(out.size() / width, starts_[part + 1] - first);
    const std::span<Item> some = out.first(count * width);
    std::vector<std::size_t> slots;
    std::vector<std::size_t> present;
    std::vector<std::size_t> own_columns;
    for (std::size_t slot = 0; slot < width; ++slot) {
      const std::optional<std::size_t> own = column_in(part, columns[slot]);
      if (!own) continue;
      slots.push_back(slot);
      present.push_back(columns[slot]);
      own_columns.push_back(*own);
    }
    if (slots.size() == width) {
      read_part(*parts_[part].table, own_columns, present, first - starts_[part], some);
    } else {
      std::vector<Item> items(count * slots.size());
      if (!slots.empty())
        read_part(*parts_[part].table, own_columns, present, first - starts_[part], std::span(items));
      std::ranges::fill(some, missing);
      for (std::size_t i = 0; i < items.size(); ++i) {
        some[i / slots.size() * width + slots[i % slots.size()]] = std::move(items[i]);
      }
    }
    first += count;
    out = out.subspan(some.size());
  }
}

void JoinedTable::read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const {
  const auto read_part = [&](const Table& table, std::span<const std::size_t> own_columns,
                             std::span<const std::size_t> present, Row row, std::span<Cell> cells) {
    table.read_cells(own_columns, row, cells);
    for (std::size_t slot = 0; slot < present.size() && table.is_typed(); ++slot) {
      const ColumnInfo own = table.info(own_columns[slot]);
      const bool is_alike =
          is_typed_ && own.storage == infos_[present[slot]].storage && tick_factor(own, present[slot]) == 1;
      for (std::size_t i = slot; i < cells.size() && !is_alike; i += present.size()) {
        convert(cells[i], own, present[slot]);
      }
    }
  };
  read(columns, first, out, is_typed_ ? Cell() : Cell(""), read_part);
}

void JoinedTable::read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const {
  const auto read_part = [&](const Table& table, std::span<const std::size_t> own_columns,
                             std::span<const std::size_t> present, Row row, std::span<double> numbers) {
    table.read_numbers(own_columns, row, numbers);
    for (std::size_t slot = 0; slot < present.size(); ++slot) {
      const ColumnInfo own = table.info(own_columns[slot]);
      // Among text files, times are text too.
      const double factor = !is_typed_ && own.time ? not_a_number : tick_factor(own, present[slot]);
      for (std::size_t i = slot; i < numbers.size() && factor != 1; i += present.size()) {
        numbers[i] *= factor;
      }
    }
  };
  read(columns, first, out, not_a_number, read_part);
}

}  // namespace nearglow

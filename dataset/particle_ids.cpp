#include "dataset/particle_ids.h"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <bit>
#include <bitset>
#include <climits>
#include <cmath>
#include <numeric>

#include "core/text.h"
#include "dataset/cells.h"
#include "dataset/column_names.h"
#include "dataset/sharded_table.h"
#include "dataset/table_slice.h"

namespace nearglow {
namespace {

/// FNV-1a. Sessions store the result, so it must never change.
ParticleId hashed_id(std::string_view text) {
  ParticleId hash = 0xCBF29CE484222325;
  for (const unsigned char byte : text) {
    hash = (hash ^ byte) * 0x100000001B3;
  }
  return hash;
}

bool is_exact_integer(double number) {
  return std::abs(number) < 0x1p53 && number == static_cast<double>(static_cast<std::int64_t>(number));
}

/// It compares bits, with no branch, so that the loop vectorises.
bool count_up_from(ParticleId first, std::span<const double> numbers) {
  const auto start = static_cast<double>(static_cast<std::int64_t>(first));
  if (std::abs(start) >= 0x1p52 || numbers.size() > INT_MAX) return false;
  std::uint64_t differences = 0;
  for (int i = 0; i < static_cast<int>(numbers.size()); ++i) {
    differences |= std::bit_cast<std::uint64_t>(numbers[i]) ^ std::bit_cast<std::uint64_t>(start + i);
  }
  return differences == 0;
}

ParticleId id_in(const Cell& cell, const ColumnInfo& column, Row row) {
  if (is_missing_cell(cell, column)) return hashed_id("\n" + std::to_string(row));
  const std::string text = text_of(cell);
  const Cell integer = integer_in(text).value_or(Cell());
  if (const auto* id = std::get_if<std::int64_t>(&integer)) return *id;
  if (const auto* id = std::get_if<std::uint64_t>(&integer)) return *id;
  return hashed_id(text);
}

/// `numbers` are the column's from row `first` on. Its cells are read only if those will not do.
void convert_ids(const Table& table, std::size_t column, Row first, std::span<const double> numbers,
                 std::span<ParticleId> ids) {
  std::vector<Cell> cells;
  const ColumnInfo info = table.info(column);
  const Row first_number = stored_range(table).rows.first + first;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (is_exact_integer(numbers[i])) {
      ids[i] = static_cast<std::int64_t>(numbers[i]);
      continue;
    }
    if (cells.empty()) {
      cells.resize(ids.size());
      table.read_cells({&column, 1}, first, cells);
    }
    ids[i] = id_in(cells[i], info, first_number + i);
  }
}

}  // namespace

IdSet::IdSet(std::vector<ParticleId> ids) : ids_(std::move(ids)) {
  if (!std::ranges::is_sorted(ids_)) tbb::parallel_sort(ids_);
  ids_.erase(std::unique(ids_.begin(), ids_.end()), ids_.end());
  if (ids_.empty()) return;
  least_ = ids_.front();
  const ParticleId range = ids_.back() - least_;
  const Row most_bits = std::max<Row>(Row{1} << 24, 64 * ids_.size());
  shift_ = static_cast<int>(std::bit_width(range / most_bits));
  bitmap_ = RowSet((range >> shift_) + 2);
  for (const ParticleId id : ids_) {
    bitmap_.add((id - least_) >> shift_);
  }
}

bool IdSet::search(ParticleId id) const {
  return std::ranges::binary_search(ids_, id);
}

SharedIds ids_from(std::vector<ParticleId> ids) {
  return ids.empty() ? nullptr : std::make_shared<const IdSet>(std::move(ids));
}

SharedIds united(const SharedIds& one, const SharedIds& other) {
  if (!one || !other) return one ? one : other;
  std::vector<ParticleId> both;
  std::ranges::set_union(one->list(), other->list(), std::back_inserter(both));
  return ids_from(std::move(both));
}

ParticleIdReader::ParticleIdReader(const Table& table, std::size_t id_column)
    : table_(&table), column_(id_column), particles_(table.rows()) {
  if (table.rows() == 0) return;
  particles_.ids_ = {table.rows(), "the ids of " + counted(table.rows(), "particle")};
  double number = 0;
  table.read_numbers({&column_, 1}, 0, {&number, 1});
  convert_ids(table, column_, 0, {&number, 1}, {&particles_.first_, 1});
}

void ParticleIdReader::add(Row first, std::span<const double> numbers) {
  // Ids that count up are the usual case, and then the array's pages are never touched.
  const bool counts_up = count_up_from(particles_.first_ + first, numbers);
  if (!counts_up)
    convert_ids(*table_, column_, first, numbers, particles_.ids_.span().subspan(first, numbers.size()));
  const std::scoped_lock lock(adding_);
  batches_[first] = {numbers.size(), counts_up};
}

ParticleIds ParticleIdReader::finish(const ProgressRange& progress) {
  Row added = 0;
  for (const auto& [first, batch] : batches_) {
    added += batch.rows;
  }
  if (added < table_->rows()) {
    batches_.clear();
    const std::vector<Row> starts = table_->batch_starts();
    in_parallel(starts.size() - 1, 1, progress, [&](std::size_t unit, std::size_t) {
      Buffer<double> numbers(starts[unit + 1] - starts[unit], "a batch of ids");
      table_->read_numbers({&column_, 1}, starts[unit], numbers.span());
      add(starts[unit], numbers.span());
    });
  }
  Buffer<ParticleId>& ids = particles_.ids_;
  if (std::ranges::all_of(batches_, [](const auto& batch) { return batch.second.counts_up; })) ids = {};
  for (const auto& [first, batch] : batches_) {
    if (batch.counts_up && !ids.empty())
      std::iota(&ids[first], &ids[first] + batch.rows, particles_.first_ + first);
  }
  particles_.counts_up_ = ids.empty();
  return std::move(particles_);
}

ParticleIds::ParticleIds(const Table& table, std::optional<std::size_t> id_column,
                         const ProgressRange& progress)
    : rows_(table.rows()), first_(stored_range(table).rows.first) {
  if (const ShardedTable* sharded = as_sharded(table)) {
    read_on_ranks(*sharded, id_column, progress);
  } else if (id_column) {
    *this = ParticleIdReader(table, *id_column).finish(progress);
  }
}

bool ParticleIds::is_like(const ParticleIds& other) const {
  const auto starts_of = [](const ParticleIds& ids) {
    return ids.shards_ ? ids.shards_.shares()->starts() : std::vector<Row>{0, ids.rows_};
  };
  return this == &other || (counts_up_ && other.counts_up_ && first_ == other.first_ &&
                            bool(shards_) == bool(other.shards_) && starts_of(*this) == starts_of(other));
}

bool ParticleIds::has_repeats() const {
  if (counts_up_) return false;
  if (shards_) return have_sharded_repeats();
  const auto [least, most] = std::ranges::minmax(ids_.span());
  // A bitmap that is no larger than the ids spares sorting them.
  if ((most - least) / 64 >= rows_) return IdSet({ids_.data(), ids_.data() + rows_}).list().size() < rows_;
  RowSet seen(most - least + 1);
  for (const ParticleId id : ids_.span()) {
    seen.add(id - least);
  }
  return seen.count() < rows_;
}

RowSet ParticleIds::rows_in(const IdSet& ids) const {
  if (shards_) return sharded_rows_in(ids);
  RowSet rows(rows_);
  Progress unwatched;
  in_parallel(rows_, 64 << 10, ProgressRange(unwatched), [&](Row first, Row last) {
    for (Row row = first; row < last; ++row) {
      rows.words()[row / 64] |= static_cast<std::uint64_t>(ids.contains(id_of(row))) << row % 64;
    }
  });
  return rows;
}

std::vector<std::optional<Row>> ParticleIds::rows_of(std::span<const ParticleId> ids,
                                                     std::span<const Row> likely_rows) const {
  if (shards_ && !counts_up_) return sharded_rows_of(ids, likely_rows);
  // One bit for each hash of an id that is sought rules out nearly every row, with a branch that is
  // predicted.
  constexpr int hash_bits = 16;
  const auto hash = [](ParticleId id) { return id * 0x9E3779B97F4A7C15 >> (64 - hash_bits); };
  std::bitset<1 << hash_bits> is_sought;

  std::vector<std::optional<Row>> rows(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const auto holds_it = [&](Row row) { return row < rows_ && id_of(row) == ids[i]; };
    if (counts_up_) {
      if (holds_it(ids[i] - first_)) rows[i] = ids[i] - first_;
    } else if (const auto likely = std::ranges::find_if(likely_rows, holds_it); likely != likely_rows.end()) {
      rows[i] = *likely;
    } else {
      is_sought.set(hash(ids[i]));
    }
  }
  if (is_sought.none()) return rows;

  std::mutex finding;
  Progress unwatched;
  in_parallel(rows_, 64 << 10, ProgressRange(unwatched), [&](Row first, Row last) {
    for (const ParticleId& id : ids_.span().subspan(first, last - first)) {
      if (!is_sought[hash(id)]) continue;
      for (std::size_t i = 0; i < ids.size(); ++i) {
        if (ids[i] != id) continue;
        const std::scoped_lock lock(finding);
        rows[i] = std::min<Row>(rows[i].value_or(rows_), &id - ids_.data());
      }
    }
  });
  return rows;
}

SharedIds ParticleIds::ids_of(const RowSet& rows, const SharedIds& absent) const {
  if (shards_) return united(ids_from(sharded_ids_of(rows)), absent);
  std::vector<ParticleId> ids = rows.list(0, rows.rows());
  std::ranges::transform(ids, ids.begin(), [&](Row row) { return id_of(row); });
  return united(ids_from(std::move(ids)), absent);
}

ParticleIds::Members ParticleIds::members_of(const IdSet& ids) const {
  const auto rows = std::make_shared<const RowSet>(rows_in(ids));
  if (rows->count() == ids.list().size()) return {rows, nullptr};
  const SharedIds present = ids_of(*rows, nullptr);
  std::vector<ParticleId> absent;
  std::ranges::copy_if(ids.list(), std::back_inserter(absent),
                       [&](ParticleId id) { return !present || !present->contains(id); });
  return {rows, ids_from(std::move(absent))};
}

std::optional<std::size_t> id_column_of(const Table& table) {
  const std::vector<std::size_t> columns = table.listed_columns();
  for (const std::string_view wanted :
       {"id", "particleid", "particleids", "particleidentifier", "atomid", "ids"}) {
    for (const std::size_t column : columns) {
      std::string name = folded(table.names()[column]);
      std::erase_if(name, [](char sign) { return sign == '_' || sign == ' ' || sign == '-'; });
      if (name == wanted) return column;
    }
  }
  return std::nullopt;
}

}  // namespace nearglow

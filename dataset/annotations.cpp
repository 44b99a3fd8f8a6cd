#include "dataset/annotations.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "dataset/column_names.h"
#include "dataset/table_scan.h"

namespace nearglow {
namespace {

std::uint64_t new_edition() {
  static std::atomic<std::uint64_t> editions = 0;
  return ++editions;
}

AddedColumn annotation_column(const std::vector<Annotation>& list, std::vector<std::string> names) {
  names.emplace_back("annotation");
  const auto cells = [list](Row first, std::span<Cell> out) {
    std::ranges::fill(out, Cell());
    for (const Annotation& annotation : list) {
      for (const Row row : annotation.rows->list(first, first + out.size())) {
        out[row - first] = annotation.name;
      }
    }
  };
  return {distinct_names(std::move(names)).back(), {.has_nulls = true}, cells};
}

std::shared_ptr<const Table> annotate_shard(const std::shared_ptr<const Table>& table,
                                            const std::vector<std::string>& names,
                                            const std::vector<Shard<const RowSet>>& rows) {
  std::vector<Annotation> list;
  for (std::size_t i = 0; i < names.size(); ++i) {
    list.push_back({names[i], rows[i].get()});
  }
  return with_columns(table, {annotation_column(list, table->names())});
}

}  // namespace

std::vector<std::string> Annotations::names() const {
  std::vector<std::string> all(list_.size());
  std::ranges::transform(list_, all.begin(), &Annotation::name);
  return all;
}

const Annotation* Annotations::find(const std::string& name) const {
  const auto found = std::ranges::find(list_, name, &Annotation::name);
  return found != list_.end() ? &*found : nullptr;
}

void Annotations::assign(const RowSet& rows, const std::string& name, const SharedIds& absent) {
  edition_ = new_edition();
  if (!name.empty() && find(name) == nullptr) list_.push_back({name, std::make_shared<RowSet>(rows)});
  for (Annotation& annotation : list_) {
    if (annotation.name != name && !annotation.rows->overlaps(rows)) continue;
    const auto changed = std::make_shared<RowSet>(*annotation.rows);
    annotation.name == name ? changed->unite(rows) : changed->subtract(rows);
    annotation.rows = changed;
    annotation.count = changed->count();
    if (annotation.name == name) annotation.absent = united(annotation.absent, absent);
  }
  std::erase_if(list_,
                [](const Annotation& annotation) { return annotation.count == 0 && !annotation.absent; });
}

void Annotations::rename(const std::string& from, const std::string& to) {
  const auto renamed = std::ranges::find(list_, from, &Annotation::name);
  if (renamed == list_.end() || from == to) return;
  if (to.empty() || find(to) != nullptr)
    return assign(*SharedRows(renamed->rows), to, std::exchange(renamed->absent, nullptr));
  renamed->name = to;
  edition_ = new_edition();
}

Annotations Annotations::carried(const ParticleIds& from, const ParticleIds& to) const {
  Annotations all = *this;
  for (Annotation& annotation : all.list_) {
    const ParticleIds::Members members = to.members_of(*from.ids_of(*annotation.rows, annotation.absent));
    annotation = {annotation.name, members.rows, members.rows->count(), members.absent};
  }
  return all;
}

Annotations Annotations::resized(Row rows) const {
  Annotations all = *this;
  for (Annotation& annotation : all.list_) {
    annotation.rows = std::make_shared<const RowSet>(annotation.rows->resized(rows));
    annotation.count = annotation.rows->count();
  }
  std::erase_if(all.list_, [](const Annotation& annotation) { return annotation.count == 0; });
  return all;
}

Annotations Annotations::scattered_over(const SharedShares& shares) const {
  Annotations all = *this;
  for (Annotation& annotation : all.list_) {
    annotation.rows = scattered(annotation.rows, shares);
  }
  return all;
}

AddedColumn Annotations::column(std::vector<std::string> names) const {
  return annotation_column(list_, std::move(names));
}

Records with_annotations(Records records, const SharedAnnotations& annotations) {
  if (!annotations) return records;
  const ShardedTable* sharded = as_sharded(*records.table);
  if (sharded == nullptr) {
    records.table = with_columns(records.table, {annotations->column(records.table->names())});
    return records;
  }
  std::vector<Sharded<const RowSet>> rows;
  for (const Annotation& annotation : annotations->list()) {
    rows.push_back(shards_of(annotation.rows.get(), sharded->shares()));
  }
  records.table = wrap_table<annotate_shard>(records.table, annotations->names(),
                                             std::vector<Shard<const RowSet>>(rows.begin(), rows.end()));
  return records;
}

}  // namespace nearglow

#include <fmt/core.h>

#include <algorithm>

#include "dataset/column_names.h"
#include "dataset/table_scan.h"
#include "dataset/table_slice.h"
#include "io/export/las/points.h"

namespace nearglow {
namespace {

class CopiedPoints final : public LasPoints {
 public:
  CopiedPoints(const LasTable& file, const Records& records, const RowSet& rows)
      : file_(&file), records_(&records), rows_(&rows) {}

  const LasEnvelope& envelope() const override { return file_->envelope(); }
  const RowSet& rows() const override { return *rows_; }

  std::string records_of(std::span<const Row> rows) override {
    return stored_las_records(*records_->table, rows);
  }

  std::vector<std::string> notes() const override { return notes_on_copy(*file_, *records_, *rows_); }

 private:
  const LasTable* file_;
  const Records* records_;
  const RowSet* rows_;
};

std::string las_records_in(const TablePart& part, const std::vector<Row>& rows) {
  const StoredRange stored = stored_range(part.table);
  const auto first = std::ranges::lower_bound(rows, stored.rows.first);
  std::vector<Row> own(first, std::lower_bound(first, rows.end(), stored.rows.end()));
  if (own.empty()) return "";
  const Table* file = &stored.whole;
  if (const auto* set = dynamic_cast<const JoinedTable*>(file)) {
    const std::size_t index = set->part_of(own.front());
    file = set->parts()[index].table.get();
    std::ranges::for_each(own, [&](Row& row) { row -= set->start_of(index); });
  }
  return dynamic_cast<const LasTable&>(*file).records_of(own);
}

}  // namespace

std::string stored_las_records(const Table& table, std::span<const Row> rows) {
  Progress unwatched;
  std::string records;
  for (std::string& some :
       scan_table<las_records_in>(table, ProgressRange(unwatched), std::vector(rows.begin(), rows.end()))) {
    records.empty() ? records.swap(some) : void(records += some);
  }
  return records;
}

std::vector<std::string> notes_on_copy(const LasTable& file, const Records& records, const RowSet& rows) {
  std::vector<std::string> notes{note_on_lost_columns("the export has the source's own LAS records",
                                                      *records.table, records.table->stored().all_columns())};
  const std::vector<std::string> axes = records.axis_names();
  if (!std::equal(axes.begin(), axes.end(), file.names().begin()))
    notes.push_back(
        fmt::format("its positions are the source's x, y and z, not the chosen axes ({})", listed(axes)));
  const LasEnvelope& envelope = file.envelope();
  if (envelope.waveforms && rows.count() < file.rows())
    notes.emplace_back("it holds all of the source's waveforms, also those of the rows that are left out");
  if (!envelope.waveforms && parse_las_header(envelope.bytes).format.has_waveform())
    notes.emplace_back(
        "its waveforms are not in the file. If the source has a .wdp file, copy that under the export's "
        "name");
  return notes;
}

std::unique_ptr<LasPoints> copied_las_points(const LasTable& file, const Records& records,
                                             const RowSet& rows) {
  return std::make_unique<CopiedPoints>(file, records, rows);
}

}  // namespace nearglow

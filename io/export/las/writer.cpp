#include "io/export/las/writer.h"

#include <algorithm>

#include "dataset/sharded_table.h"
#include "io/export/batches.h"
#include "io/export/las/points.h"
#include "io/export/las/totals.h"
#include "io/little_endian.h"

namespace nearglow {
namespace {

/// Puts points into their envelope.
class LasWriter {
 public:
  LasWriter(LasPoints& points, MakeLazPacker* make_packer)
      : points_(&points),
        header_(parse_las_header(points.envelope().bytes)),
        packer_(make_packer != nullptr ? make_packer(header_) : nullptr),
        totals_(header_) {}

  void write(OutputFile& file, const ProgressRange& progress) {
    // The header depends on all points. A pipe cannot go back to it, so there the points are made twice.
    const double rehearsal = file.can_rewrite() ? 0 : 0.5;
    if (!file.can_rewrite()) make_points(nullptr, progress.part(0, rehearsal));
    file.write(start());
    make_points(&file, progress.part(rehearsal, 1));
    file.write(totals_.stated_in(points_->envelope().bytes).substr(header_.points_offset));
    write_waveforms(file, progress);
    if (file.can_rewrite()) file.rewrite_start(start());
  }

 private:
  /// Measures the points, and writes them unless `file` is null.
  void make_points(OutputFile* file, const ProgressRange& progress) {
    constexpr Row plain_batch_bytes = 1 << 20;
    const Row batch_rows = packer_ ? packer_->chunk_points() : plain_batch_bytes / header_.point_bytes;
    std::vector<std::size_t> sizes;
    totals_ = LasTotals(header_);
    for_each_batch_of(points_->rows(), batch_rows, progress, [&](ExportBatch& batch) {
      std::string bytes = points_->records_of(batch.rows);
      LasTotals part(header_);
      part.add(bytes);
      if (packer_) bytes = packer_->chunk(bytes);
      return [&, part = std::move(part), bytes = std::move(bytes)] {
        totals_.add(part);
        sizes.push_back(bytes.size());
        if (file != nullptr) file->write(bytes);
      };
    });
    const std::string table = packer_ ? packer_->chunk_table(sizes) : "";
    if (file != nullptr) file->write(table);
    points_bytes_ = std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0});
    table_bytes_ = table.size();
  }

  /// All that precedes the first point or chunk. Its size is the same before the points are measured.
  std::string start() const {
    namespace at = las_offsets;
    std::string bytes = totals_.stated_in(points_->envelope().bytes).substr(0, header_.points_offset);
    if (packer_) {
      bytes.insert(header_.header_bytes, packer_->record());
      bytes[at::point_format] = static_cast<char>(header_.format.number | laz_format_bit);
      put_little_endian(little_endian_at<std::uint32_t>(bytes, at::record_count) + 1,
                        &bytes[at::record_count]);
      put_little_endian(static_cast<std::uint32_t>(bytes.size()), &bytes[at::points_offset]);
      bytes.resize(bytes.size() + sizeof(std::uint64_t));  // For the chunk table's offset.
      put_little_endian(bytes.size() + points_bytes_, &bytes[bytes.size() - sizeof(std::uint64_t)]);
    }
    const std::uint64_t added_bytes = bytes.size() - header_.points_offset + points_bytes_ + table_bytes_;
    const auto shift = [&](std::size_t field) {
      const auto offset = little_endian_at<std::uint64_t>(bytes, field);
      if (offset != 0) put_little_endian(offset + added_bytes, &bytes[field]);
    };
    if (header_.minor_version >= 3) shift(at::waveforms_offset);
    if (header_.minor_version >= 4) shift(at::late_records_offset);
    return bytes;
  }

  void write_waveforms(OutputFile& file, const ProgressRange& progress) const {
    const SharedBytes& waveforms = points_->envelope().waveforms;
    for (std::size_t at = 0; waveforms && at < waveforms->size(); at += read_step_bytes) {
      progress.check();
      file.write(waveforms->read(at, read_step_bytes).view);
    }
  }

  LasPoints* points_;
  LasHeader header_;
  std::unique_ptr<LazPacker> packer_;
  LasTotals totals_;
  std::uint64_t points_bytes_ = 0;
  std::uint64_t table_bytes_ = 0;
};

}  // namespace

Exported write_las(const Records& records, const RowSet& rows, MakeLazPacker* make_packer, OutputFile& file,
                   const ProgressRange& progress) {
  const Table& stored = table_of_files(*records.table);
  const auto* source = dynamic_cast<const LasTable*>(&stored);
  const double survey = source != nullptr ? 0 : 0.3;
  std::unique_ptr<LasPoints> points = source != nullptr ? copied_las_points(*source, records, rows) : nullptr;
  if (const auto* set = dynamic_cast<const JoinedTable*>(&stored))
    points = merged_las_points(*set, records, rows, progress.part(0, survey));
  if (!points) points = new_las_points(records, rows, progress.part(0, survey));
  LasWriter(*points, make_packer).write(file, progress.part(survey, 1));
  return {points->rows().count(), points->notes()};
}

}  // namespace nearglow

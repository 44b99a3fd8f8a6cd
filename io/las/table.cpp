#include "io/las/table.h"

#include "dataset/cells.h"

namespace nearglow {
namespace {

/// A file may have both kinds of description, and its header says which one counts.
CoordinateSystem system_of(const LasHeader& header) {
  const auto payload = [&](std::uint16_t id, std::string_view user = "LASF_Projection") {
    const LasRecord* record = header.find(user, id);
    return record != nullptr ? record->payload : "";
  };
  constexpr std::uint16_t wkt_id = 2112;
  constexpr std::uint16_t keys_id = 34735;
  constexpr std::uint16_t doubles_id = 34736;
  constexpr std::uint16_t texts_id = 34737;
  CoordinateSystem in_wkt = system_in_wkt(las_text(payload(wkt_id)));
  if (!in_wkt.is_known()) in_wkt = system_in_wkt(las_text(payload(wkt_id, "liblas")));
  CoordinateSystem in_keys = system_in_geotiff(payload(keys_id), payload(texts_id));
  in_wkt.definition = std::string(las_text(payload(wkt_id))).append(las_text(payload(wkt_id, "liblas")));
  in_keys.definition = std::string(payload(keys_id)).append(payload(doubles_id));
  const bool prefers_wkt = (header.encoding & las_encoding::wkt) != 0 || !in_keys.is_known();
  return prefers_wkt && in_wkt.is_known() ? in_wkt : in_keys;
}

}  // namespace

LasTable::LasTable(const SharedBytes& file, const LasHeader& header, const SharedBytes& records)
    : BinaryTable(records, las_columns(header, 0), records->size() / header.point_bytes),
      envelope_(envelope_of(file, header)),
      system_(system_of(header)),
      chunked_(dynamic_cast<const ChunkedRecords*>(records.get())) {}

std::vector<Row> LasTable::batch_starts() const {
  return chunked_ != nullptr ? chunked_->chunk_starts() : BinaryTable::batch_starts();
}

std::vector<Row> LasTable::quick_rows(std::size_t most) const {
  return chunked_ != nullptr ? leading_rows(batch_starts(), most, 1) : BinaryTable::quick_rows(most);
}

void LasTable::keep_rows(std::span<const Row> rows) const {
  if (chunked_ != nullptr) chunked_->keep(rows);
}

std::string LasTable::records_of(std::span<const Row> rows) const {
  constexpr Row longest_gap = 512;
  const std::size_t point_bytes = column(0).stride_bytes;
  std::string records;
  records.reserve(rows.size() * point_bytes);
  for (std::size_t next = 0, end = 1; next < rows.size(); end = next + 1) {
    while (end < rows.size() && rows[end] - rows[end - 1] <= longest_gap) {
      ++end;
    }
    const Row first = rows[next];
    for_each_run(0, first, rows[end - 1] - first + 1, [&](const char* start, Row done, Row count) {
      for (; next < end && rows[next] < first + done + count; ++next) {
        records.append(start + (rows[next] - first - done) * point_bytes, point_bytes);
      }
    });
  }
  return records;
}

}  // namespace nearglow

#include "io/las/table.h"

#include "io/byte_stream.h"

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

LasTable::LasTable(Buffer<char> bytes, std::size_t offset_bytes, Row points, const LasHeader& header,
                   LasEnvelope envelope)
    : BinaryTable(std::move(bytes), las_columns(header, offset_bytes), points),
      envelope_(std::move(envelope)),
      system_(system_of(header)) {}

std::shared_ptr<LasTable> LasTable::of_las(Buffer<char> file, const LasHeader& header, Row points) {
  LasEnvelope envelope = envelope_of(view_of(file), header);
  return std::make_shared<LasTable>(std::move(file), header.points_offset, points, header,
                                    std::move(envelope));
}

std::shared_ptr<LasTable> LasTable::of_laz(Buffer<char> file, const LasHeader& header, Buffer<char> points) {
  auto table = std::make_shared<LasTable>(std::move(points), 0, header.points, header,
                                          envelope_of(view_of(file), header));
  if (!table->envelope_.waveforms.empty()) table->packed_file_ = std::move(file);
  return table;
}

}  // namespace nearglow

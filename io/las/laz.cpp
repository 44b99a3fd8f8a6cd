// LAZ point data is the chunk table's offset, then independent chunks that each start with one raw point.

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "core/error.h"
#include "core/text.h"
#include "io/las/laz_codec.h"
#include "io/limits.h"
#include "io/little_endian.h"

namespace nearglow {
namespace {

struct Chunk {
  std::size_t offset = 0;
  std::size_t size_bytes = 0;
  Row first = 0;
  Row points = 0;
};

constexpr Row most_chunk_points = std::numeric_limits<std::uint32_t>::max() - 1;

[[noreturn]] void fail_in_chunk(const Chunk& chunk, const LasHeader& header) {
  throw Error(fmt::format("it is cut short or damaged in the chunk at byte {}, after {} of {}", chunk.offset,
                          format_count(chunk.first), counted(header.points, "point")));
}

/// After its first point, a layered chunk has its number of points, each layer's size, and the layers.
/// Empty if they do not lie within `bytes` or are unsafe to decode.
std::optional<std::size_t> layered_chunk_bytes(std::string_view bytes, const LazScheme& scheme) {
  const std::size_t sizes_at = scheme.point_bytes + sizeof(std::uint32_t);
  std::size_t end = sizes_at + scheme.layers * sizeof(std::uint32_t);
  if (end > bytes.size()) return std::nullopt;
  for (std::size_t layer = 0; layer < scheme.layers; ++layer) {
    const auto size_bytes = little_endian_at<std::uint32_t>(bytes, sizes_at + layer * sizeof(std::uint32_t));
    if (size_bytes > bytes.size() - end || !can_start_decoding(bytes.substr(end, size_bytes)))
      return std::nullopt;
    end += size_bytes;
    if (end > std::numeric_limits<std::int32_t>::max()) return std::nullopt;  // LASzip adds them in 32 bits.
  }
  return end;
}

/// Layered chunks describe themselves, so they need no table.
std::vector<Chunk> walk_layered_chunks(std::string_view file, const LasHeader& header,
                                       const LazScheme& scheme) {
  std::vector<Chunk> chunks;
  Chunk chunk{.offset = std::min(header.points_offset + sizeof(std::uint64_t), file.size())};
  while (chunk.first < header.points) {
    const std::string_view rest = file.substr(chunk.offset);
    chunk.size_bytes = layered_chunk_bytes(rest, scheme).value_or(0);
    if (chunk.size_bytes == 0) fail_in_chunk(chunk, header);
    const Row points =
        scheme.chunk_points.value_or(little_endian_at<std::uint32_t>(rest, scheme.point_bytes));
    chunk.points = std::min(points, header.points - chunk.first);
    if (chunk.points > 0) chunks.push_back(chunk);
    chunk = {.offset = chunk.offset + chunk.size_bytes, .first = chunk.first + chunk.points};
  }
  return chunks;
}

/// A writer that cannot seek puts -1 for the table's offset, and the real one at the end of the file.
std::size_t table_offset(std::string_view file, const LasHeader& header) {
  auto offset = little_endian_at<std::int64_t>(file, header.points_offset);
  if (offset == -1) offset = little_endian_at<std::int64_t>(file, file.size() - sizeof offset);
  const auto place = static_cast<std::uint64_t>(offset);
  if (place < header.points_offset + sizeof offset || place > file.size() - sizeof offset) {
    throw Error(
        fmt::format("it is cut short or unfinished: its header promises {}, with a table at byte {} of {}",
                    counted(header.points, "point"), offset, file.size()));
  }
  return place;
}

/// The table has a version, a count, and then the chunks' sizes, compressed.
std::vector<Chunk> look_up_chunks(std::string_view file, const LasHeader& header, const LazScheme& scheme) {
  if (!scheme.chunk_points) {
    throw Error("its chunks vary in size, which is read only for point formats 6 to 10. Save it with those");
  }
  const Row chunk_points = *scheme.chunk_points;
  const std::size_t begin = header.points_offset + sizeof(std::uint64_t);
  const std::size_t end = table_offset(file, header);
  const std::string_view table = file.substr(end);
  const Row count = (header.points - 1) / chunk_points + 1;
  const auto listed = little_endian_at<std::uint32_t>(table, 4);

  std::vector<std::size_t> offsets;
  if (count <= listed && listed <= (end - begin) / scheme.point_bytes + 1 &&
      can_start_decoding(table.substr(8))) {
    offsets = decode_chunk_table(scheme, table, static_cast<std::uint32_t>(count));
  }
  if (offsets.size() < count || offsets.back() >= end - begin) {
    throw Error(fmt::format(
        "its chunk table at byte {} is damaged, or does not cover the {} that its header promises", end,
        counted(header.points, "point")));
  }
  offsets.push_back(end - begin);

  std::vector<Chunk> chunks;
  for (Row i = 0; i < count; ++i) {
    const Row first = i * chunk_points;
    chunks.push_back({begin + offsets[i], offsets[i + 1] - offsets[i], first,
                      std::min(chunk_points, header.points - first)});
  }
  return chunks;
}

std::vector<Chunk> find_chunks(std::string_view file, const LasHeader& header, const LazScheme& scheme) {
  if (scheme.layers > 0) return walk_layered_chunks(file, header, scheme);
  if (scheme.has_chunks) return look_up_chunks(file, header, scheme);
  return {{header.points_offset, file.size() - header.points_offset, 0, header.points}};
}

bool can_decode(std::string_view bytes, const Chunk& chunk, const LazScheme& scheme) {
  return chunk.points <= most_chunk_points && bytes.size() >= scheme.point_bytes &&
         (scheme.layers > 0 || can_start_decoding(bytes.substr(scheme.point_bytes)));
}

}  // namespace

Buffer<char> unpack_laz(std::string_view file, const LasHeader& header, const ProgressRange& progress) {
  if (header.points == 0) return {};
  const LazScheme scheme(header);
  const std::vector<Chunk> chunks = find_chunks(file, header, scheme);
  require_unpackable(static_cast<double>(header.points) * static_cast<double>(header.point_bytes),
                     file.size());
  // Decompression is slow, so check first that the positions will fit in memory too.
  require_host_memory(header.points, header.point_bytes + 3 * sizeof(double),
                      counted(header.points, "point"));

  Buffer<char> points(header.points * header.point_bytes, counted(header.points, "point"));
  in_parallel(chunks.size(), 1, progress, [&](std::size_t index, std::size_t /*end*/) {
    const Chunk& chunk = chunks[index];
    const std::string_view bytes = file.substr(chunk.offset, chunk.size_bytes);
    if (!can_decode(bytes, chunk, scheme)) fail_in_chunk(chunk, header);
    const std::optional<std::size_t> used_bytes = decode_chunk(
        scheme, bytes,
        points.span().subspan(chunk.first * header.point_bytes, chunk.points * header.point_bytes), progress);
    // LAZ has no checksum, but damage nearly always moves the place where the decoder stops.
    if (!used_bytes || (*used_bytes != bytes.size() && index + 1 < chunks.size()))
      fail_in_chunk(chunk, header);
  });
  return points;
}

}  // namespace nearglow

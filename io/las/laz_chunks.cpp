// LAZ point data is the chunk table's offset, then independent chunks that each start with one raw point.

#include "io/las/laz_chunks.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "core/error.h"
#include "core/text.h"
#include "io/las/laz_codec.h"
#include "io/little_endian.h"

namespace nearglow {
namespace {

constexpr Row most_chunk_points = std::numeric_limits<std::uint32_t>::max() - 1;

[[noreturn]] void fail_in_chunk(const LazChunk& chunk, Row points) {
  throw Error(fmt::format("it is cut short or damaged in the chunk at byte {}, after {} of {}", chunk.offset,
                          format_count(chunk.first), counted(points, "point")));
}

/// After its first point, a layered chunk has its number of points, each layer's size, and the layers.
std::size_t layers_offset(const LazScheme& scheme) {
  return scheme.point_bytes + (1 + scheme.layers) * sizeof(std::uint32_t);
}

/// Where each layer starts, and the last ends, from the chunk's `start`. Empty if that is past `room_bytes`.
std::vector<std::size_t> layer_bounds(std::string_view start, std::size_t room_bytes,
                                      const LazScheme& scheme) {
  std::vector<std::size_t> bounds{layers_offset(scheme)};
  if (bounds.back() > start.size()) return {};
  for (std::size_t layer = 1; layer <= scheme.layers; ++layer) {
    bounds.push_back(bounds.back() + little_endian_at<std::uint32_t>(
                                         start, scheme.point_bytes + layer * sizeof(std::uint32_t)));
  }
  // LASzip adds the sizes in 32 bits.
  if (bounds.back() > std::min<std::size_t>(room_bytes, std::numeric_limits<std::int32_t>::max())) return {};
  return bounds;
}

/// Layered chunks describe themselves, so they need no table.
std::vector<LazChunk> walk_layered_chunks(const FileBytes& file, const LasHeader& header,
                                          const LazScheme& scheme) {
  std::vector<LazChunk> chunks;
  LazChunk chunk{.offset = std::min(header.points_offset + sizeof(std::uint64_t), file.size())};
  while (chunk.first < header.points) {
    const HeldBytes start = file.read(chunk.offset, layers_offset(scheme));
    const std::vector<std::size_t> bounds = layer_bounds(start.view, file.size() - chunk.offset, scheme);
    if (bounds.empty()) fail_in_chunk(chunk, header.points);
    chunk.size_bytes = bounds.back();
    const Row points =
        scheme.chunk_points.value_or(little_endian_at<std::uint32_t>(start.view, scheme.point_bytes));
    chunk.points = std::min(points, header.points - chunk.first);
    if (chunk.points > 0) chunks.push_back(chunk);
    chunk = {.offset = chunk.offset + chunk.size_bytes, .first = chunk.first + chunk.points};
  }
  return chunks;
}

/// A writer that cannot seek puts -1 for the table's offset, and the real one at the end of the file.
std::size_t table_offset(const FileBytes& file, const LasHeader& header) {
  const auto offset_at = [&](std::size_t at) {
    return little_endian_at<std::int64_t>(file.read(at, 8).view, 0);
  };
  std::int64_t offset = offset_at(header.points_offset);
  if (offset == -1) offset = offset_at(file.size() - sizeof offset);
  const auto place = static_cast<std::uint64_t>(offset);
  if (place < header.points_offset + sizeof offset || place > file.size() - sizeof offset) {
    throw Error(
        fmt::format("it is cut short or unfinished: its header promises {}, with a table at byte {} of {}",
                    counted(header.points, "point"), offset, file.size()));
  }
  return place;
}

/// The table has a version, a count, and then the chunks' sizes, compressed.
std::vector<LazChunk> look_up_chunks(const FileBytes& file, const LasHeader& header,
                                     const LazScheme& scheme) {
  if (!scheme.chunk_points) {
    throw Error("its chunks vary in size, which is read only for point formats 6 to 10. Save it with those");
  }
  const Row chunk_points = *scheme.chunk_points;
  const std::size_t begin = header.points_offset + sizeof(std::uint64_t);
  const std::size_t end = table_offset(file, header);
  const Row count = (header.points - 1) / chunk_points + 1;
  const auto listed = little_endian_at<std::uint32_t>(file.read(end, 8).view, 4);
  constexpr std::size_t most_entry_bytes = 16;  // Waveforms may follow the table, and are not read.
  const HeldBytes held = file.read(end, (std::size_t{listed} + 64) * most_entry_bytes);
  const std::string_view table = held.view;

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

  std::vector<LazChunk> chunks;
  for (Row i = 0; i < count; ++i) {
    const Row first = i * chunk_points;
    chunks.push_back({begin + offsets[i], offsets[i + 1] - offsets[i], first,
                      std::min(chunk_points, header.points - first)});
  }
  return chunks;
}

std::vector<LazChunk> find_chunks(const FileBytes& file, const LasHeader& header, const LazScheme& scheme) {
  if (scheme.layers > 0) return walk_layered_chunks(file, header, scheme);
  if (scheme.has_chunks) return look_up_chunks(file, header, scheme);
  return {{header.points_offset, file.size() - header.points_offset, 0, header.points}};
}

bool can_decode(std::string_view bytes, const LazChunk& chunk, const LazScheme& scheme) {
  if (chunk.points > most_chunk_points || bytes.size() < scheme.point_bytes) return false;
  if (scheme.layers == 0) return can_start_decoding(bytes.substr(scheme.point_bytes));
  const std::vector<std::size_t> bounds = layer_bounds(bytes, bytes.size(), scheme);
  const auto is_unsafe = [&](std::size_t begin, std::size_t end) {
    return !can_start_decoding(bytes.substr(begin, end - begin));
  };
  return !bounds.empty() && std::ranges::adjacent_find(bounds, is_unsafe) == bounds.end();
}

}  // namespace

LazChunks::LazChunks(SharedBytes file, const LasHeader& header)
    : file_(std::move(file)),
      scheme_(header),
      points_(header.points),
      chunks_(find_chunks(*file_, header, scheme_)) {}

void LazChunks::decode(std::size_t index, std::span<char> out, const ProgressRange& progress) const {
  const LazChunk& chunk = chunks_[index];
  const HeldBytes bytes = file_->read(chunk.offset, chunk.size_bytes);
  if (!can_decode(bytes.view, chunk, scheme_)) fail_in_chunk(chunk, points_);
  const std::optional<std::size_t> used_bytes = decode_chunk(scheme_, bytes.view, out, progress);
  // LAZ has no checksum, but damage nearly always moves the place where the decoder stops.
  if (!used_bytes || (*used_bytes != bytes.view.size() && index + 1 < chunks_.size()))
    fail_in_chunk(chunk, points_);
}

}  // namespace nearglow

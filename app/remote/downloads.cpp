#include "app/remote/downloads.h"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

namespace nearglow {
namespace {

/// Opening a pipe would wait for its writer.
std::optional<PositionedFile> open_regular(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) ? PositionedFile::open_to_read(path) : std::nullopt;
}

}  // namespace

std::optional<std::string> Downloads::offer(const std::string& path) {
  const std::optional<PositionedFile> file = open_regular(path);
  const std::optional<FileVersion> version = file ? file->version() : std::nullopt;
  if (!version) return std::nullopt;
  files_.push_back({path, *version});
  return offer_of(files_.size() - 1);
}

std::vector<std::string> Downloads::recent_offers() const {
  constexpr std::size_t most = 3;
  std::vector<std::string> offers;
  for (std::size_t number = files_.size() - std::min(files_.size(), most); number < files_.size(); ++number) {
    offers.push_back(offer_of(number));
  }
  return offers;
}

std::string Downloads::offer_of(std::size_t number) const {
  const File& file = files_[number];
  return packet_of({{"type", "saved"},
                    {"file", number},
                    {"name", std::filesystem::path(file.path).filename().string()},
                    {"bytes", file.version.size_bytes}});
}

std::string Downloads::chunk(const ChunkWanted& wanted) const {
  const auto failure = [&](const char* why) {
    return packet_of({{"type", "chunk"}, {"file", wanted.file}, {"error", why}});
  };
  if (wanted.file >= files_.size()) return failure("there is no such file");
  const auto& [path, version] = files_[wanted.file];
  const std::optional<PositionedFile> file = open_regular(path);
  if (!file || file->version() != version) return failure("it has changed since it was saved");

  constexpr std::uint64_t chunk_bytes = 512 << 10;
  const std::uint64_t offset = std::min(wanted.offset, version.size_bytes);
  std::string bytes(std::min(chunk_bytes, version.size_bytes - offset), '\0');
  if (!file->read_at(offset, bytes)) return failure("it cannot be read");
  return packet_of({{"type", "chunk"}, {"file", wanted.file}, {"offset", offset}}, bytes);
}

}  // namespace nearglow

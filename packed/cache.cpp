#include "packed/cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstring>
#include <numeric>
#include <random>

#include "core/error.h"
#include "core/text.h"

namespace nearglow {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view whole_extension = ".tiles";
constexpr std::string_view partial_extension = ".partial";

/// The last bytes of a file. Before them lie the key and then the index.
struct CacheTrailer {
  std::uint64_t offset;
  std::uint64_t checksum;
};

struct CacheEntry {
  fs::path path;
  std::uint64_t bytes;
  fs::file_time_type used;
};

/// The least recently used first. Another program may delete any of them meanwhile.
std::vector<CacheEntry> cache_entries(const fs::path& folder) {
  std::vector<CacheEntry> entries;
  std::error_code failure;
  for (fs::directory_iterator next(folder, failure); !failure && next != end(next); next.increment(failure)) {
    const fs::path extension = next->path().extension();
    if (extension != whole_extension && extension != partial_extension) continue;
    std::error_code is_gone;
    const CacheEntry entry{next->path(), next->file_size(is_gone), next->last_write_time(is_gone)};
    if (!is_gone && entry.bytes != UINT64_MAX) entries.push_back(entry);
  }
  std::ranges::sort(entries, {}, &CacheEntry::used);
  return entries;
}

/// Two builds of one version may still read a file differently, so the program's own file counts too.
std::string with_version(const std::string& key) {
  const std::optional<PositionedFile> program = PositionedFile::open_to_read(program_path());
  const FileVersion build = program ? program->version().value_or(FileVersion()) : FileVersion();
  return fmt::format("nearglow {} {} {}\n{}\n{}", NEARGLOW_VERSION, build.size_bytes, build.written_ns,
                     key.size(), key);
}

fs::path cache_path(const fs::path& folder, std::uint64_t number, std::string_view extension) {
  return folder / fmt::format("{:016x}{}", number, extension);
}

std::string last_failure() {
  return std::generic_category().message(errno);
}

}  // namespace

fs::path CacheSettings::default_folder() {
  const std::string folder = user_cache_folder();
  return folder.empty() ? fs::path() : fs::path(folder) / "nearglow";
}

CacheUse cache_use(const fs::path& folder) {
  CacheUse use;
  for (const CacheEntry& entry : cache_entries(folder)) {
    use = {use.files + 1, use.bytes + entry.bytes};
  }
  return use;
}

CacheUse trim_cache(const fs::path& folder, std::uint64_t most_bytes) {
  CacheUse freed;
  const std::uint64_t before = cache_use(folder).bytes;
  const auto remove = [&](const CacheEntry& entry) {
    std::error_code failure;
    if (fs::remove(entry.path, failure)) freed = {freed.files + 1, freed.bytes + entry.bytes};
  };
  const std::vector<CacheEntry> entries = cache_entries(folder);
  for (const CacheEntry& entry : entries) {
    if (entry.path.extension() == partial_extension && FileLock(entry.path).is_held()) remove(entry);
  }
  for (const CacheEntry& entry : entries) {
    if (entry.path.extension() == whole_extension && before - std::min(before, freed.bytes) >= most_bytes)
      remove(entry);
  }
  return freed;
}

std::uint64_t checksum_of(std::span<const char> bytes) {
  const auto mix = [](std::uint64_t state, std::uint64_t word) {
    return std::rotl((state ^ word) * 0x9E3779B97F4A7C15, 29);
  };
  // Independent lanes hide the multiplications' latency.
  using Lanes = std::array<std::uint64_t, 8>;
  Lanes states{};
  const auto add = [&](const char* first, std::size_t count) {
    Lanes words{};
    std::memcpy(words.data(), first, count);
    std::ranges::transform(states, words, states.begin(), mix);
  };
  std::size_t done = 0;
  for (; done + sizeof(Lanes) <= bytes.size(); done += sizeof(Lanes)) {
    add(&bytes[done], sizeof(Lanes));
  }
  if (done < bytes.size()) add(&bytes[done], bytes.size() - done);
  return std::accumulate(states.begin(), states.end(), std::uint64_t{bytes.size()} + 1, mix);
}

CacheFile::CacheFile(CacheSettings settings, const std::string& key, std::uint64_t expected_bytes)
    : settings_(std::move(settings)), key_(key.empty() ? "" : with_version(key)) {
  const fs::path& folder = settings_.folder;
  if (folder.empty())
    throw Error("its points do not fit in memory, and need a cache folder. Set XDG_CACHE_HOME");
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) fail_to_write(failure.message());

  std::uint64_t room = cache_use(folder).bytes + fs::space(folder, failure).available;
  if (failure) room = UINT64_MAX;
  // A set that will not be kept need not displace those that are, unless the disk is full.
  if (!key_.empty() && expected_bytes <= settings_.most_bytes) room = std::min(room, settings_.most_bytes);
  trim_cache(folder, room - std::min(room, expected_bytes));

  std::random_device random;
  path_ = cache_path(folder, std::uint64_t{random()} << 32 | random(), partial_extension);
  writing_.emplace(path_);
  std::optional<PositionedFile> made = PositionedFile::make(path_);
  if (!made) fail_to_write(last_failure());
  file_.emplace(std::move(*made));
}

CacheFile::~CacheFile() {
  std::error_code ignored;
  if (path_.extension() == partial_extension) fs::remove(path_, ignored);
}

std::unique_ptr<CacheFile> CacheFile::find(const CacheSettings& settings, const std::string& key,
                                           std::string& index) {
  if (settings.folder.empty() || key.empty()) return nullptr;
  const std::string full_key = with_version(key);
  const fs::path path = cache_path(settings.folder, checksum_of(full_key), whole_extension);
  std::optional<PositionedFile> file = PositionedFile::open_to_read(path);
  const std::uint64_t size = file ? file->version().value_or(FileVersion()).size_bytes : 0;
  CacheTrailer trailer{};
  const std::uint64_t end = size - sizeof trailer;
  if (size < sizeof trailer || !file->read_at(end, {reinterpret_cast<char*>(&trailer), sizeof trailer}))
    return nullptr;
  constexpr std::uint64_t most_index_bytes = 1 << 30;
  if (trailer.offset > end || end - trailer.offset > most_index_bytes) return nullptr;
  index.resize(end - trailer.offset);
  if (!file->read_at(trailer.offset, index) || checksum_of(index) != trailer.checksum ||
      !index.starts_with(full_key))
    return nullptr;
  index.erase(0, full_key.size());

  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  trim_cache(settings.folder, settings.most_bytes);
  return std::unique_ptr<CacheFile>(new CacheFile(std::move(*file), path));
}

void CacheFile::write(std::uint64_t offset, std::span<const char> bytes) const {
  if (!file_->write_at(offset, bytes)) fail_to_write(last_failure());
}

void CacheFile::read(std::uint64_t offset, std::span<char> out, std::uint64_t checksum) const {
  if (file_->read_at(offset, out) && checksum_of(out) == checksum) return;
  std::error_code ignored;
  fs::remove(path_, ignored);
  throw Error(fmt::format("the cache file {} is damaged, and has been deleted. Open the points again",
                          printable(path_.string())));
}

void CacheFile::keep(std::uint64_t offset, const std::string& index) {
  const std::string text = key_ + index;
  const CacheTrailer trailer{offset, checksum_of(text)};
  const std::uint64_t end = offset + text.size();
  // Until it is renamed the pages serve this program alone, so no failure here is an error.
  const bool is_kept = !key_.empty() && end <= settings_.most_bytes && file_->write_at(offset, text) &&
                       file_->write_at(end, {reinterpret_cast<const char*>(&trailer), sizeof trailer}) &&
                       file_->flush();
  std::error_code failure;
  if (!is_kept) fs::remove(path_, failure);
  trim_cache(settings_.folder, settings_.most_bytes);
  if (!is_kept) return;
  const fs::path whole = cache_path(settings_.folder, checksum_of(key_), whole_extension);
  fs::rename(path_, whole, failure);
  if (!failure) path_ = whole;
}

void CacheFile::fail_to_write(const std::string& cause) const {
  throw Error(fmt::format(
      "its points do not fit in memory, and cannot be written to the cache in {}: {}. Make room there, "
      "choose another folder with XDG_CACHE_HOME, or raise --memory",
      printable(settings_.folder.string()), cause));
}

}  // namespace nearglow

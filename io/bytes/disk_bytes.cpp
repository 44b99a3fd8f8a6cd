#include "io/bytes/disk_bytes.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "core/system.h"
#include "io/bytes/file_error.h"

namespace nearglow {
namespace {

std::atomic<std::uint64_t> last_disk_id = 0;

struct LastRead {
  std::uint64_t id = 0;
  std::size_t offset = 0;
  std::size_t count = 0;
  std::shared_ptr<Buffer<char>> buffer;
};

/// The bytes before `end`. While they are the same, a file that has grown was not written anew.
std::optional<std::string> tail_of(const PositionedFile& file, std::size_t end) {
  std::string tail(std::min<std::size_t>(end, 4096), '\0');
  return file.read_at(end - tail.size(), tail) ? std::optional(tail) : std::nullopt;
}

/// A file of the user's, which anything may happen to.
class WatchedFile final : public DiskBytes {
 public:
  WatchedFile(std::string path, const FileVersion& version, DiskContext context,
              std::optional<std::string> tail)
      : DiskBytes(version.size_bytes, std::move(context)),
        path_(std::move(path)),
        version_(version),
        tail_(std::move(tail)) {}

  void require_unchanged() const override { copy(0, {}); }

 private:
  /// A write changes the file's times before its bytes, so the check comes after the read.
  void copy(std::size_t offset, std::span<char> out) const override {
    const std::optional<PositionedFile> file = PositionedFile::open_to_read(path_);
    if (!file && errno != ENOENT && errno != ENOTDIR) fail_to_read();
    const bool is_read = file && file->read_at(offset, out);
    if (!file || (file->version() != version_ && !has_only_grown(*file)))
      throw FileError(disk().value().name, "it has changed since it was opened. Open it again");
    if (!is_read) fail_to_read();
  }

  bool has_only_grown(const PositionedFile& file) const {
    const std::optional<FileVersion> now = file.version();
    return tail_ && now && now->inode == version_.inode && now->size_bytes > size() &&
           tail_of(file, size()) == tail_;
  }

  std::string path_;
  FileVersion version_;
  std::optional<std::string> tail_;  ///< If the file may grow.
};

SharedBytes watched_file(const std::string& path, DiskContext context, bool may_grow) {
  // Opening a named pipe, even for a moment, would disturb its writer.
  std::error_code failure;
  if (path == "-" || !std::filesystem::is_regular_file(path, failure)) return nullptr;
  const std::optional<PositionedFile> file = PositionedFile::open_to_read(path);
  const std::optional<FileVersion> version = file ? file->version() : std::nullopt;
  if (!version || version->size_bytes == 0) return nullptr;  // The files of /proc state no size.
  wait_for_later_file_time(*version);
  return std::make_shared<WatchedFile>(std::filesystem::absolute(path).string(), *version, std::move(context),
                                       may_grow ? tail_of(*file, version->size_bytes) : std::nullopt);
}

}  // namespace

DiskBytes::DiskBytes(std::size_t size, DiskContext context)
    : FileBytes(size, std::move(context)), id_(++last_disk_id) {}

void DiskBytes::fail_to_read() const {
  const int cause = errno;
  throw FileError(disk().value().name,
                  "cannot read it: " + (cause != 0 ? std::generic_category().message(cause)
                                                   : "it is shorter than its stated size"));
}

HeldBytes DiskBytes::fetch(std::size_t offset, std::size_t count) const {
  thread_local LastRead last;
  if (last.id == id_ && offset >= last.offset && offset + count <= last.offset + last.count) {
    require_unchanged();
    return {{last.buffer->data() + (offset - last.offset), count}, last.buffer};
  }
  std::shared_ptr<Buffer<char>> buffer = std::exchange(last, {}).buffer;
  if (buffer.use_count() != 1 || buffer->size() < count)
    buffer = std::make_shared<Buffer<char>>(count, "a part of a file");
  copy(offset, buffer->span().first(count));
  if (count <= 2 * read_step_bytes) last = {id_, offset, count, buffer};
  return {{buffer->data(), count}, buffer};
}

SharedBytes bytes_on_disk(const std::string& path, DiskContext context) {
  return watched_file(path, std::move(context), /*may_grow=*/false);
}

SharedBytes growing_bytes_on_disk(const std::string& path, DiskContext context) {
  return watched_file(path, std::move(context), /*may_grow=*/true);
}

}  // namespace nearglow

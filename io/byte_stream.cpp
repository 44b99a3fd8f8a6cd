#include "io/byte_stream.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "core/error.h"
#include "io/bytes/spool.h"

namespace nearglow {
namespace {

constexpr std::size_t head_bytes = 8 << 10;
constexpr std::size_t block_bytes = 8 << 20;
constexpr std::string_view whole_file = "its contents";

double share(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(std::min(part, whole)) / static_cast<double>(whole);
}

[[noreturn]] void fail_with_errno(const std::string& action) {
  throw Error("cannot " + action + " it: " + std::generic_category().message(errno));
}

class MemoryStream final : public ByteStream {
 public:
  explicit MemoryStream(std::string_view bytes) : bytes_(bytes) {}

  Buffer<char> read_all(const ProgressRange& progress) override {
    Buffer<char> all(bytes_.size(), whole_file);
    read(all.span());
    progress.report(1);
    return all;
  }

  double fraction_read() const override { return share(offset_, bytes_.size()); }

 private:
  std::size_t fetch(std::span<char> out) override {
    const std::size_t count = bytes_.copy(out.data(), out.size(), offset_);
    offset_ += count;
    return count;
  }

  std::string_view bytes_;
  std::size_t offset_ = 0;
};

class FileStream final : public ByteStream {
 public:
  explicit FileStream(const std::string& path) : path_(path) {
    if (path == "-") return;
    std::error_code failure;
    if (std::filesystem::is_directory(path, failure)) throw Error("it is a folder, not a file");
    file_.reset(std::fopen(path.c_str(), "rb"));
    if (!file_) fail_with_errno("open");
    const std::uintmax_t size = std::filesystem::file_size(path, failure);
    if (!failure) size_ = size;
  }

  /// A large read is dominated by page faults and copies from the page cache, and both scale with threads.
  Buffer<char> read_all(const ProgressRange& progress) override {
    if (size_ <= head_bytes) return ByteStream::read_all(progress);
    Buffer<char> all(size_, whole_file);
    in_parallel(size_, block_bytes, progress, [&](std::size_t begin, std::size_t end) {
      std::ifstream file(path_, std::ios::binary);
      file.seekg(static_cast<std::streamoff>(begin));
      if (!file.read(all.data() + begin, static_cast<std::streamsize>(end - begin))) {
        throw Error("it shrank, vanished or failed while it was being read");
      }
    });
    return all;
  }

  double fraction_read() const override { return share(offset_, size_); }

 private:
  std::size_t fetch(std::span<char> out) override {
    const std::size_t count = std::fread(out.data(), 1, out.size(), file_.get());
    if (std::ferror(file_.get()) != 0) fail_with_errno("read");
    offset_ += count;
    return count;
  }

  std::string path_;
  FileHandle file_{stdin};
  std::uint64_t size_ = 0;  ///< 0 if unknown.
  std::uint64_t offset_ = 0;
};

}  // namespace

std::string_view ByteStream::head() {
  if (!head_) {
    std::string bytes(head_bytes, '\0');
    bytes.resize(fetch(bytes));
    head_ = std::move(bytes);
  }
  return *head_;
}

std::size_t ByteStream::read(std::span<char> out) {
  const std::size_t from_head = head().copy(out.data(), out.size(), head_bytes_read_);
  head_bytes_read_ += from_head;
  return from_head == out.size() ? from_head : from_head + fetch(out.subspan(from_head));
}

void ByteStream::read_into(Spool& spool, const ProgressRange& progress) {
  Buffer<char> block(head().size() < head_bytes ? head_bytes : read_step_bytes, whole_file);
  for (std::size_t count = block.size(); count == block.size();) {
    count = read(block.span());
    spool.append({block.data(), count});
    progress.report(fraction_read());
  }
}

Buffer<char> ByteStream::read_all(const ProgressRange& progress) {
  Spool spool;
  read_into(spool, progress);
  return spool.finish_in_memory();
}

std::unique_ptr<ByteStream> stream_file(const std::string& path) {
  return std::make_unique<FileStream>(path);
}

std::unique_ptr<ByteStream> stream_memory(std::string_view bytes) {
  return std::make_unique<MemoryStream>(bytes);
}

}  // namespace nearglow

#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/buffer.h"
#include "core/progress_range.h"

namespace nearglow {

class Spool;

inline std::string_view view_of(const Buffer<char>& bytes) {
  return {bytes.data(), bytes.size()};
}

struct CloseFile {
  void operator()(std::FILE* file) const {
    if (file != stdin && file != stdout) std::fclose(file);
  }
};
using FileHandle = std::unique_ptr<std::FILE, CloseFile>;

/// A sequential byte stream. Its head can be peeked at, so that a file of the wrong kind is rejected early.
class ByteStream {
 public:
  virtual ~ByteStream() = default;

  /// The first few kilobytes, which a later read still delivers.
  std::string_view head();

  /// Fills `out`, or less of it at the end of the stream. Returns the number of bytes.
  std::size_t read(std::span<char> out);

  /// The whole stream, of which nothing may have been read yet.
  virtual Buffer<char> read_all(const ProgressRange& progress);
  void read_into(Spool& spool, const ProgressRange& progress);

  /// From 0 to 1, and 0 throughout if the length is unknown.
  virtual double fraction_read() const = 0;

 private:
  /// As `read`, from the source itself.
  virtual std::size_t fetch(std::span<char> out) = 0;

  std::optional<std::string> head_;
  std::size_t head_bytes_read_ = 0;
};

/// A file, a pipe, or standard input for "-".
std::unique_ptr<ByteStream> stream_file(const std::string& path);

/// `bytes` must outlive the stream.
std::unique_ptr<ByteStream> stream_memory(std::string_view bytes);

inline bool starts_like_gzip(std::string_view head) {
  return head.starts_with("\x1f\x8b");
}

/// Wraps `stream` in a decompressor if it is gzip, with any number of members. Otherwise returns it
/// unchanged.
std::unique_ptr<ByteStream> unpacked(std::unique_ptr<ByteStream> stream);

}  // namespace nearglow

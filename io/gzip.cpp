#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cctype>
#include <new>
#include <vector>

#include "core/error.h"
#include "core/text.h"
#include "io/byte_stream.h"
#include "io/limits.h"

namespace nearglow {
namespace {

class GzipStream final : public ByteStream {
 public:
  explicit GzipStream(std::unique_ptr<ByteStream> packed) : packed_(std::move(packed)) {
    constexpr int gzip_wrapper = 16;
    if (inflateInit2(&zlib_, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  }
  GzipStream(const GzipStream&) = delete;
  GzipStream& operator=(const GzipStream&) = delete;
  ~GzipStream() override { inflateEnd(&zlib_); }

  double fraction_read() const override { return packed_->fraction_read(); }

 private:
  static constexpr std::size_t step_bytes = 256 << 10;

  std::size_t fetch(std::span<char> out) override {
    std::size_t count = 0;
    while (count < out.size() && (inside_member_ || start_member())) {
      count += unpack(out.subspan(count, std::min(step_bytes, out.size() - count)));
    }
    return count;
  }

  /// False at the end of the compressed input.
  bool have_input() {
    if (zlib_.avail_in == 0) {
      zlib_.next_in = reinterpret_cast<Bytef*>(input_.data());
      zlib_.avail_in = static_cast<uInt>(packed_->read(input_));
      packed_bytes_ += zlib_.avail_in;
    }
    return zlib_.avail_in > 0;
  }

  /// Skips the zero padding that block devices add, and the line break that editors do. False if no further
  /// gzip member follows.
  bool start_member() {
    while (have_input() && (*zlib_.next_in == 0 || std::isspace(*zlib_.next_in) != 0)) {
      ++zlib_.next_in;
      --zlib_.avail_in;
    }
    inside_member_ = zlib_.avail_in > 0;
    inflateReset(&zlib_);
    return inside_member_;
  }

  std::size_t unpack(std::span<char> out) {
    if (!have_input()) throw Error(fmt::format("the gzip data is cut short at byte {}", packed_bytes_));
    zlib_.next_out = reinterpret_cast<Bytef*>(out.data());
    zlib_.avail_out = static_cast<uInt>(out.size());
    const int status = inflate(&zlib_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      throw Error(fmt::format("the gzip data is damaged before byte {}: {}", packed_bytes_ - zlib_.avail_in,
                              zlib_.msg != nullptr ? zlib_.msg : zError(status)));
    }
    inside_member_ = status != Z_STREAM_END;
    const std::size_t count = out.size() - zlib_.avail_out;
    unpacked_bytes_ += count;
    if (unpacked_bytes_ > std::max(unpacking_allowance_bytes, packed_bytes_ * max_gzip_ratio)) {
      throw Error(
          fmt::format("it unpacks to over {} and over {} times its size. If that is right, unpack it first",
                      format_bytes(unpacking_allowance_bytes), max_gzip_ratio));
    }
    return count;
  }

  std::unique_ptr<ByteStream> packed_;
  std::vector<char> input_ = std::vector<char>(step_bytes);
  z_stream zlib_{};
  bool inside_member_ = false;
  std::uint64_t packed_bytes_ = 0;
  std::uint64_t unpacked_bytes_ = 0;
};

}  // namespace

std::unique_ptr<ByteStream> unpacked(std::unique_ptr<ByteStream> stream) {
  if (!starts_like_gzip(stream->head())) return stream;
  return std::make_unique<GzipStream>(std::move(stream));
}

}  // namespace nearglow

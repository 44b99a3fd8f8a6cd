#include "io/npz/lzma.h"

#include <lzma.h>

#include <algorithm>
#include <array>
#include <memory>

#include "core/error.h"
#include "io/little_endian.h"
#include "io/shared_library.h"

namespace nearglow {
namespace {

struct Liblzma {
  SharedLibrary library{NEARGLOW_LZMA_SONAME, "liblzma"};
  NEARGLOW_IMPORT(lzma_alone_decoder);
  NEARGLOW_IMPORT(lzma_code);
  NEARGLOW_IMPORT(lzma_end);
};

const Liblzma& liblzma() {
  static const Liblzma loaded;
  return loaded;
}

class LzmaDecoder {
 public:
  LzmaDecoder(ReadBytes packed, std::uint64_t size_bytes) : packed_(std::move(packed)) {
    // ZIP has a version and a length before the five bytes of settings. An .lzma file has a size after them.
    std::array<char, 9> header{};
    if (packed_(header) < header.size()) throw Error("it is cut short within its LZMA header");
    // A dictionary that is larger than the data would only take memory.
    const auto dictionary_bytes = little_endian_at<std::uint32_t>({header.data(), header.size()}, 5);
    input_[0] = header[4];
    char* end = put_little_endian(
        static_cast<std::uint32_t>(std::min<std::uint64_t>(dictionary_bytes, size_bytes)), &input_[1]);
    give(put_little_endian(UINT64_MAX, end) - input_.data());
    if (liblzma().lzma_alone_decoder(&stream_, UINT64_MAX) != LZMA_OK) throw std::bad_alloc();
  }
  LzmaDecoder(const LzmaDecoder&) = delete;
  LzmaDecoder& operator=(const LzmaDecoder&) = delete;
  ~LzmaDecoder() { liblzma().lzma_end(&stream_); }

  std::size_t read(std::span<char> out) {
    stream_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    stream_.avail_out = out.size();
    while (stream_.avail_out > 0) {
      if (stream_.avail_in == 0) give(packed_(input_));
      const lzma_ret status = liblzma().lzma_code(&stream_, LZMA_RUN);
      if (status == LZMA_STREAM_END || stream_.avail_out == 0) break;
      if (status != LZMA_OK) throw Error("its LZMA data is damaged");
    }
    return out.size() - stream_.avail_out;
  }

 private:
  void give(std::size_t count) {
    stream_.next_in = reinterpret_cast<const std::uint8_t*>(input_.data());
    stream_.avail_in = count;
  }

  ReadBytes packed_;
  std::array<char, 64 << 10> input_{};
  lzma_stream stream_{};
};

}  // namespace

ReadBytes lzma_decoder(ReadBytes packed, std::uint64_t size_bytes) {
  return [decoder = std::make_shared<LzmaDecoder>(std::move(packed), size_bytes)](std::span<char> out) {
    return decoder->read(out);
  };
}

}  // namespace nearglow

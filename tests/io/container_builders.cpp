#include "tests/io/container_builders.h"

#include <fmt/core.h>
#include <zlib.h>
#if NEARGLOW_HAS_NPZ
#include <lzma.h>
#endif

#include <stdexcept>

#include "tests/io/builders.h"

namespace nearglow {
namespace {

std::string u16(std::uint64_t number) {
  return packed({static_cast<std::uint16_t>(number)});
}

std::string zip_lzma([[maybe_unused]] const std::string& data) {
#if NEARGLOW_HAS_NPZ
  lzma_options_lzma options{};
  lzma_lzma_preset(&options, 0);
  lzma_stream stream{};
  std::string alone(2 * data.size() + 1024, '\0');
  stream.next_in = reinterpret_cast<const std::uint8_t*>(data.data());
  stream.avail_in = data.size();
  stream.next_out = reinterpret_cast<std::uint8_t*>(alone.data());
  stream.avail_out = alone.size();
  const bool is_done =
      lzma_alone_encoder(&stream, &options) == LZMA_OK && lzma_code(&stream, LZMA_FINISH) == LZMA_STREAM_END;
  alone.resize(stream.total_out);
  lzma_end(&stream);
  if (is_done) return u16(0x0409) + u16(5) + alone.erase(5, 8);
#endif
  throw std::runtime_error("liblzma could not compress a test's file");
}

std::string zip_body(const ZipEntry& entry) {
  if (entry.method == ZipEntry::Method::stored) return entry.data;
  if (entry.method == ZipEntry::Method::lzma) return zip_lzma(entry.data);
  const std::string wrapped = gzip(entry.data);
  return wrapped.substr(10, wrapped.size() - 18);
}

std::string in_fits_blocks(std::string bytes, char padding) {
  bytes.resize((bytes.size() + 2879) / 2880 * 2880, padding);
  return bytes;
}

}  // namespace

std::string zip(const std::vector<ZipEntry>& entries, bool is_zip64) {
  const auto size_field = [&](std::uint64_t size) { return u32(is_zip64 ? UINT32_MAX : size); };
  std::string file;
  std::string directory;
  for (const ZipEntry& entry : entries) {
    const std::string body = zip_body(entry);
    const std::string extra =
        is_zip64 ? u16(1) + u16(24) + packed<std::uint64_t>({entry.data.size(), body.size(), file.size()})
                 : "";
    const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(entry.data.data()), entry.data.size());
    const std::string common = u16(45) + u16(0) + packed({entry.method}) + u32(0) + u32(checksum) +
                               size_field(body.size()) + size_field(entry.data.size()) +
                               u16(entry.name.size()) + u16(extra.size());
    directory += fmt::format("PK\1\2{}{}{}{}{}{}", u16(45), common, std::string(10, '\0'),
                             size_field(file.size()), entry.name, extra);
    file += fmt::format("PK\3\4{}{}{}{}", common, entry.name, extra, body);
  }
  const std::uint64_t count = entries.size();
  std::string end = "PK\5\6" + u32(0) + u16(count) + u16(count) + size_field(directory.size()) +
                    size_field(file.size()) + u16(0);
  if (is_zip64) {
    end = "PK\6\6" + packed<std::uint64_t>({44}) + u16(45) + u16(45) +
          packed<std::uint64_t>({0, count, count, directory.size(), file.size()}) + "PK\6\7" + u32(0) +
          packed<std::uint64_t>({file.size() + directory.size()}) + u32(1) + end;
  }
  return file + directory + end;
}

std::string fits_unit(const std::vector<std::string>& cards, std::string data) {
  std::string header;
  for (const std::string& card : cards) {
    const std::string key = card.substr(0, card.find('='));
    const std::string value = card.substr(key.size() + 1);
    header += value.starts_with('\'') ? fmt::format("{:8}= {:70}", key, value)
                                      : fmt::format("{:8}= {:>20}{:50}", key, value, "");
  }
  return in_fits_blocks(header + "END", ' ') + in_fits_blocks(std::move(data), '\0');
}

std::string fits_start() {
  return fits_unit({"SIMPLE=T", "BITPIX=8", "NAXIS=0", "EXTEND=T"});
}

std::string fits_bintable(const std::vector<std::string>& columns, const std::vector<std::string>& rows,
                          const std::vector<std::string>& cards, const std::string& heap) {
  std::vector<std::string> all{"XTENSION='BINTABLE'",
                               "BITPIX=8",
                               "NAXIS=2",
                               fmt::format("NAXIS1={}", rows.front().size()),
                               fmt::format("NAXIS2={}", rows.size()),
                               fmt::format("PCOUNT={}", heap.size()),
                               "GCOUNT=1",
                               fmt::format("TFIELDS={}", columns.size())};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::size_t space = columns[i].find(' ');
    all.push_back(fmt::format("TTYPE{}='{}'", i + 1, columns[i].substr(0, space)));
    all.push_back(fmt::format("TFORM{}='{}'", i + 1, columns[i].substr(space + 1)));
  }
  all.insert(all.end(), cards.begin(), cards.end());
  std::string data;
  for (const std::string& row : rows) {
    data += row;
  }
  return fits_unit(all, data + heap);
}

}  // namespace nearglow

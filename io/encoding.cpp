#include "io/encoding.h"

#include <iconv.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <memory>
#include <optional>

#include "core/error.h"
#include "core/text.h"
#include "io/binary_table.h"
#include "io/bytes/spool.h"
#include "io/bytes/window.h"

namespace nearglow {
namespace {

using namespace std::string_view_literals;

/// Converts up to a few kilobytes from the start of `bytes` to UTF-8, and removes them. It stops before
/// invalid input, so an empty result means that the first code unit is invalid.
std::string take_valid(std::string_view& bytes, const char* encoding) {
  // Opening a converter costs more than converting a cell, and threads cannot share one.
  thread_local std::map<std::string_view, std::shared_ptr<std::remove_pointer_t<iconv_t>>> converters;
  auto& converter = converters[encoding];
  if (!converter) {
    iconv_t opened = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(opened) == -1)
      throw Error(std::string("this system's iconv cannot decode ") + encoding);
    converter.reset(opened, iconv_close);
  }
  std::array<char, 24 << 10> text;
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  std::size_t in_bytes = std::min(bytes.size(), text.size() / 3);
  std::size_t out_bytes = text.size();
  iconv(converter.get(), &in, &in_bytes, &out, &out_bytes);
  bytes.remove_prefix(in - bytes.data());
  return {text.data(), out};
}

/// UTF-16 or UTF-32.
struct WideEncoding {
  std::size_t unit_bytes;
  std::endian order;

  /// Decodes and removes a piece from the start of `bytes`, which must hold at least one code unit.
  std::string take_piece(std::string_view& bytes) const {
    constexpr std::array names{"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"};
    std::string text = take_valid(bytes, names.at(unit_bytes - (order == std::endian::big ? 1 : 2)));
    if (!text.empty()) return text;

    // iconv can only stop at an invalid unit or drop it. Here it becomes U+FFFD, unless it starts a surrogate
    // pair in UTF-32, which is what widening UTF-16 unit by unit leaves.
    const BinaryType unit{BinaryType::Kind::unsigned_integer, unit_bytes, order};
    const auto high = static_cast<char32_t>(number_at(bytes.data(), unit)) - 0xD800;
    bytes.remove_prefix(unit_bytes);
    const auto low =
        static_cast<char32_t>(bytes.size() < unit_bytes ? 0 : number_at(bytes.data(), unit)) - 0xDC00;
    if (high >= 0x400 || low >= 0x400) return "\uFFFD";
    bytes.remove_prefix(unit_bytes);
    return utf8_of(0x10000 + (high << 10 | low));
  }

  std::string decode(std::string_view bytes) const {
    std::string text;
    while (bytes.size() >= unit_bytes) {
      text += take_piece(bytes);
    }
    return text;
  }
};

/// A statistical detector such as uchardet misreads tables of numbers. docs/text.md has the measurements.
std::optional<WideEncoding> wide_encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return WideEncoding{4, std::endian::little};
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return WideEncoding{4, std::endian::big};
  if (bytes.starts_with("\xFF\xFE")) return WideEncoding{2, std::endian::little};
  if (bytes.starts_with("\xFE\xFF")) return WideEncoding{2, std::endian::big};

  // Without a byte-order mark, UTF-16 shows in its digits and separators: every other byte is zero.
  const std::string_view head = bytes.substr(0, 4096);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < head.size(); ++i) {
    if (head[i] == '\0') ++zeros[i % 2];
  }
  const auto [fewer, more] = std::minmax(zeros[0], zeros[1]);
  if (more * 5 <= head.size() || fewer * 8 > more) return std::nullopt;
  return WideEncoding{2, zeros[0] > zeros[1] ? std::endian::big : std::endian::little};
}

/// Text may hold a few stray control characters, and zeros where an export padded its cells.
bool is_mostly_printable(std::string_view text) {
  const auto controls = static_cast<std::size_t>(std::count_if(text.begin(), text.end(), [](unsigned char c) {
    return c != 0 && c < ' ' && "\t\n\v\f\r\x1a\x1b"sv.find(static_cast<char>(c)) == std::string_view::npos;
  }));
  const auto zeros = static_cast<std::size_t>(std::count(text.begin(), text.end(), '\0'));
  return (controls <= 1 || controls * 50 < text.size()) && zeros * 3 <= text.size();
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (static_cast<unsigned char>(text.front()) < 0x80) {
      text.remove_prefix(1);  // ASCII is not worth a call.
    } else if (!take_character(text)) {
      return false;
    }
  }
  return true;
}

/// Each byte of Windows-1252 in UTF-8. iconv rejects the five unassigned bytes, which become the control
/// characters with the same numbers.
std::array<std::string, 256> windows_1252_table() {
  std::array<std::string, 256> table;
  for (char32_t code = 0; code < table.size(); ++code) {
    const auto byte = static_cast<char>(code);
    std::string_view bytes(&byte, 1);
    table[code] = take_valid(bytes, "CP1252");
    if (table[code].empty()) table[code] = utf8_of(code);
  }
  return table;
}

}  // namespace

bool looks_like_text(std::string_view head) {
  const std::optional<WideEncoding> wide = wide_encoding_of(head);
  return wide ? is_mostly_printable(wide->decode(head)) : is_mostly_printable(head);
}

SharedBytes narrowed(SharedBytes bytes, const ProgressRange& progress) {
  constexpr std::size_t piece_bytes = 16 << 10;  // More than take_piece looks at.
  const std::optional<WideEncoding> wide = wide_encoding_of(bytes->read(0, piece_bytes).view);
  if (!wide) return bytes;

  Spool text(bytes->disk());
  ByteWindow window(*bytes);
  for (std::size_t offset = 0; bytes->size() - offset >= wide->unit_bytes;) {
    std::string_view rest = window.from(offset, piece_bytes);
    const std::size_t end = offset + rest.size();
    text.append(wide->take_piece(rest));
    offset = end - rest.size();
    progress.report(static_cast<double>(offset) / static_cast<double>(bytes->size()));
  }
  return text.finish();
}

std::string to_utf8(std::string_view text) {
  if (is_utf8(text)) return std::string(text);
  static const std::array<std::string, 256> table = windows_1252_table();
  std::string converted;
  for (const unsigned char byte : text) {
    for (const char part : table[byte]) {
      converted += part;
    }
  }
  return converted;
}

std::string utf32_to_utf8(std::string_view bytes, std::endian order) {
  return WideEncoding{4, order}.decode(bytes);
}

std::string utf8_of(char32_t code) {
  const auto number = static_cast<utf8proc_int32_t>(code);
  if (!utf8proc_codepoint_valid(number)) return "\uFFFD";
  std::array<utf8proc_uint8_t, 4> bytes{};
  return {bytes.data(), bytes.data() + utf8proc_encode_char(number, bytes.data())};
}

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view digits = text.substr(i + 1, 2);
    std::uint8_t byte = 0;
    const bool is_escape =
        text[i] == '%' && digits.size() == 2 &&
        std::from_chars(digits.data(), digits.data() + 2, byte, 16).ptr == digits.data() + 2;
    bytes += is_escape ? static_cast<char>(byte) : text[i];
    if (is_escape) i += 2;
  }
  return to_utf8(bytes);
}

}  // namespace nearglow

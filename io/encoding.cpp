#include "io/encoding.h"

#include <utf8/core.h>
#include <utf8/unchecked.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>

#include "core/text.h"
#include "io/byte_stream.h"

namespace nearglow {
namespace {

using namespace std::string_view_literals;

/// UTF-16 or UTF-32.
struct WideEncoding {
  std::size_t unit_bytes;
  std::endian order;

  char32_t take_unit(std::string_view& bytes) const {
    char32_t unit = 0;
    for (std::size_t i = 0; i < unit_bytes; ++i) {
      unit =
          unit << 8 | static_cast<unsigned char>(bytes[order == std::endian::big ? i : unit_bytes - 1 - i]);
    }
    bytes.remove_prefix(unit_bytes);
    return unit;
  }

  /// Decodes at least `count` bytes, or all whole units, and removes them from `bytes`.
  std::string take_text(std::string_view& bytes, std::size_t count) const {
    std::string text;
    for (const std::size_t start = bytes.size();
         bytes.size() >= unit_bytes && start - bytes.size() < count;) {
      char32_t code = take_unit(bytes);
      if (code >> 10 == 0xD800 >> 10 && bytes.size() >= unit_bytes) {
        std::string_view after_pair = bytes;
        if (const char32_t low = take_unit(after_pair); low >> 10 == 0xDC00 >> 10) {
          code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
          bytes = after_pair;
        }
      }
      append_utf8(code, text);
    }
    return text;
  }
};

std::optional<WideEncoding> wide_encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return WideEncoding{4, std::endian::little};
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return WideEncoding{4, std::endian::big};
  if (bytes.starts_with("\xFF\xFE")) return WideEncoding{2, std::endian::little};
  if (bytes.starts_with("\xFE\xFF")) return WideEncoding{2, std::endian::big};

  // With no mark, UTF-16 shows in its digits and separators: every other byte is zero.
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

char32_t from_windows_1252(unsigned char byte) {
  constexpr std::u32string_view from_0x80 = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
  static_assert(from_0x80.size() == 0x20);
  return byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

}  // namespace

bool looks_like_text(std::string_view head) {
  const std::optional<WideEncoding> wide = wide_encoding_of(head);
  return wide ? is_mostly_printable(wide->take_text(head, head.size())) : is_mostly_printable(head);
}

Buffer<char> narrowed(Buffer<char> bytes, const ProgressRange& progress) {
  const std::optional<WideEncoding> wide = wide_encoding_of(view_of(bytes));
  if (!wide) return bytes;

  const auto for_each_piece = [&](const ProgressRange& pass, const auto& use) {
    constexpr std::size_t piece_bytes = 1 << 20;
    for (std::string_view rest = view_of(bytes); rest.size() >= wide->unit_bytes;) {
      use(wide->take_text(rest, piece_bytes));
      pass.report(1 - static_cast<double>(rest.size()) / static_cast<double>(bytes.size()));
    }
  };
  std::size_t size = 0;
  for_each_piece(progress.part(0, 0.5), [&](const std::string& piece) { size += piece.size(); });
  Buffer<char> text(size, "its text");
  char* out = text.data();
  for_each_piece(progress.part(0.5, 1),
                 [&](const std::string& piece) { out += piece.copy(out, piece.size()); });
  return text;
}

std::string to_utf8(std::string_view text) {
  if (utf8::is_valid(text.begin(), text.end())) return std::string(text);
  std::string converted;
  for (const char byte : text) {
    append_utf8(from_windows_1252(byte), converted);
  }
  return converted;
}

std::string utf32_to_utf8(std::string_view bytes, std::endian order) {
  return WideEncoding{4, order}.take_text(bytes, bytes.size());
}

void append_utf8(char32_t code, std::string& text) {
  const bool is_character = code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
  utf8::unchecked::append(is_character ? code : U'\uFFFD', std::back_inserter(text));
}

}  // namespace nearglow

#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <regex>

namespace nearglow {
namespace {

struct Character {
  char32_t code;
  std::size_t bytes;
};

/// The first character of non-empty `text`, if it is well-formed UTF-8.
std::optional<Character> first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return Character{lead, 1};
  const std::size_t bytes = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC0 || lead > 0xF4 || text.size() < bytes) return std::nullopt;
  char32_t code = lead & (0x7FU >> bytes);
  for (const char next : text.substr(1, bytes - 1)) {
    if ((next & 0xC0) != 0x80) return std::nullopt;
    code = code << 6 | (next & 0x3F);
  }
  constexpr std::array<char32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
  if (code < smallest[bytes] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return std::nullopt;
  return Character{code, bytes};
}

/// Terminal controls, and the marks that break a line or reverse the text after them.
bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::string escape(char32_t code) {
  if (code == '\n') return "\\n";
  if (code == '\r') return "\\r";
  if (code == '\t') return "\\t";
  const auto number = static_cast<std::uint32_t>(code);
  return code < 0x80 ? fmt::format("\\x{:02x}", number) : fmt::format("\\u{:04x}", number);
}

int zeros_of_suffix(char suffix) {
  constexpr std::string_view suffixes = "kKmMgGbBtT";
  constexpr std::array<int, 5> zeros{3, 6, 9, 9, 12};
  return zeros.at(suffixes.find(suffix) / 2);
}

}  // namespace

std::string format_count(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) {
    digits.insert(end - 3, ",");
  }
  return digits;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::string format_bytes(double bytes) {
  constexpr std::array<std::string_view, 7> units{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) {
    bytes /= 1000;
  }
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

std::string format_seconds(double seconds) {
  const auto three_digits = [](double value, std::string_view unit) {
    return fmt::format("{:.{}f} {}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, unit);
  };
  if (seconds < 999.5e-6) return three_digits(seconds * 1e6, "µs");
  return seconds < 0.9995 ? three_digits(seconds * 1e3, "ms") : three_digits(seconds, "s");
}

std::optional<std::uint64_t> parse_count(std::string_view text) {
  // Groups must have three digits, so that "2,5M" is refused and not taken for 25 million.
  static const std::regex form(
      R"(\s*(\d{1,3}(?:[,_' ]\d{3})+|\d*)(?:\.(\d*))?(?:[eE]\+?(\d\d?)|\s*([kKmMgGbBtT]))?\s*)");
  constexpr std::size_t longest = 64;
  std::match_results<std::string_view::const_iterator> parts;
  if (text.size() > longest || !std::regex_match(text.begin(), text.end(), parts, form)) return std::nullopt;

  // Moves the decimal point in the text, since a double cannot hold every count.
  std::string digits = parts.str(1) + parts.str(2);
  std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
  if (digits.empty()) return std::nullopt;
  auto zeros = static_cast<int>(-parts.length(2));
  if (parts[3].matched) zeros += std::stoi(parts.str(3));
  if (parts[4].matched) zeros += zeros_of_suffix(*parts[4].first);
  digits.insert(0, "0");
  for (; zeros < 0; ++zeros) {
    if (digits.back() != '0') return std::nullopt;
    digits.pop_back();
  }
  digits.append(zeros, '0');

  std::uint64_t count = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), count).ec != std::errc{}) {
    return std::nullopt;
  }
  return count;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::optional<Character> character = first_character(text);
    if (!character) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    } else if (is_control(character->code)) {
      shown += escape(character->code);
    } else {
      shown += text.substr(0, character->bytes);
    }
    text.remove_prefix(character ? character->bytes : 1);
  }
  return shown;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest_bytes = 40;
  if (text.size() <= longest_bytes) return '"' + printable(text) + '"';
  std::size_t end = longest_bytes;
  while (end > 0 && (text[end] & 0xC0) == 0x80) {
    --end;
  }
  return '"' + printable(text.substr(0, end)) + "...\"";
}

}  // namespace nearglow

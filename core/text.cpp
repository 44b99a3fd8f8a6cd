#include "core/text.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <regex>

namespace nearglow {
namespace {

/// Control characters, Unicode line separators and bidirectional overrides.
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

std::optional<std::uint64_t> parse_size(std::string_view text) {
  static const std::regex form(R"(([\d.,_]{1,24} ?)(?:([kmgt])(i?))?b?)", std::regex::icase);
  std::match_results<std::string_view::const_iterator> parts;
  if (!std::regex_match(text.begin(), text.end(), parts, form)) return std::nullopt;
  const std::optional<std::uint64_t> bytes = parse_count(parts.str(1) + parts.str(2));
  if (!bytes || parts.length(3) == 0) return bytes;
  const double binary = static_cast<double>(*bytes) * std::pow(1.024, zeros_of_suffix(*parts[2].first) / 3.0);
  return binary < 0x1p63 ? std::optional(static_cast<std::uint64_t>(std::llround(binary))) : std::nullopt;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  constexpr std::string_view white_space = " \t\n\v\f\r";
  std::vector<std::string> parts;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find_first_of(separators, start), text.size());
    std::string& part = parts.emplace_back(text.substr(start, end - start));
    part.erase(part.find_last_not_of(white_space) + 1);
    part.erase(0, part.find_first_not_of(white_space));
  }
  return parts;
}

std::optional<char32_t> take_character(std::string_view& text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t bytes =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  text.remove_prefix(bytes > 0 ? bytes : 1);
  return bytes > 0 ? std::optional<char32_t>(code) : std::nullopt;
}

std::string_view first_bytes(std::string_view text, std::size_t most) {
  std::size_t end = 0;
  for (std::string_view rest = text; !rest.empty(); end = text.size() - rest.size()) {
    take_character(rest);
    if (text.size() - rest.size() > most) break;
  }
  return text.substr(0, end);
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const char* const start = text.data();
    const std::optional<char32_t> code = take_character(text);
    if (!code) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(*start));
    } else if (is_control(*code)) {
      shown += escape(*code);
    } else {
      shown.append(start, text.data());
    }
  }
  return shown;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest_bytes = 40;
  return '"' + printable(first_bytes(text, longest_bytes)) + (text.size() > longest_bytes ? "...\"" : "\"");
}

}  // namespace nearglow

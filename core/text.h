#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Formats and parses numbers, and makes untrusted text safe to show. Nothing depends on the locale.
namespace nearglow {

/// "2,500,000".
std::string format_count(std::uint64_t count);

/// "1 point", "2,500,000 points".
std::string counted(std::uint64_t count, std::string_view noun);

/// "640 kB", "12.5 GB".
std::string format_bytes(double bytes);

/// "12.3 µs", "4.56 ms", "7.89 s".
std::string format_seconds(double seconds);

/// Reads "2500000", "2,500,000", "2.5M", "10 k", "1B" or "1e6". Empty unless it is a whole number.
std::optional<std::uint64_t> parse_count(std::string_view text);

/// Reads a number of bytes, such as "500M", "1.5 GB" or "6GiB".
std::optional<std::uint64_t> parse_size(std::string_view text);

/// The parts between any of the characters in `separators`, trimmed of white space. Empty parts are kept.
std::vector<std::string> split(std::string_view text, std::string_view separators);

/// Removes the first UTF-8 character of non-empty `text` and returns its code point. If the text starts with
/// invalid UTF-8, removes one byte and returns nothing.
std::optional<char32_t> take_character(std::string_view& text);

/// The longest prefix of at most `most` bytes that splits no UTF-8 character.
std::string_view first_bytes(std::string_view text, std::size_t most);

/// One line of valid UTF-8 that is safe to show: control characters and invalid bytes become escapes.
std::string printable(std::string_view text);

/// A file's text for a message: in quotes, printable, and shortened if it is long.
std::string excerpt(std::string_view text);

}  // namespace nearglow

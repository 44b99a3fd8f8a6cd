#pragma once

#include <bit>
#include <string>
#include <string_view>

#include "core/progress_range.h"
#include "io/bytes/file_bytes.h"

namespace nearglow {

inline constexpr std::string_view byte_order_mark = "\uFEFF";

/// Whether a file that starts with `head` is text, in any encoding known here.
bool looks_like_text(std::string_view head);

/// Converts UTF-16 and UTF-32 to UTF-8, byte-order mark included. Other text is returned unchanged.
SharedBytes narrowed(SharedBytes bytes, const ProgressRange& progress);

/// Returns valid UTF-8 unchanged, and decodes anything else as Windows-1252. Deciding for each cell needs no
/// pass over the file, and handles files concatenated from both encodings.
std::string to_utf8(std::string_view text);

/// The same, after %20 and the like have become their bytes.
std::string percent_decoded(std::string_view text);

std::string utf32_to_utf8(std::string_view bytes, std::endian order);

/// One code point in UTF-8, or U+FFFD if it is a surrogate or out of range.
std::string utf8_of(char32_t code);

}  // namespace nearglow

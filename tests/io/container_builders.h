#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// Small ZIP and FITS files, for the tests and as the fuzzers' seeds.
namespace nearglow {

struct ZipEntry {
  enum class Method : std::uint16_t { stored = 0, deflated = 8, lzma = 14 };

  std::string name;
  std::string data;
  Method method = Method::stored;  ///< LZMA only in a build that reads NPZ.
};

/// With `is_zip64`, the sizes and offsets are in ZIP64's extra fields.
std::string zip(const std::vector<ZipEntry>& entries, bool is_zip64 = false);

/// A header and its data, both padded. Each card is as in "NAXIS=2" or "TTYPE1='ra'".
std::string fits_unit(const std::vector<std::string>& cards, std::string data = "");

/// A primary header with no data.
std::string fits_start();

/// Each column is as in "ra D". `cards` are added to the header.
std::string fits_bintable(const std::vector<std::string>& columns, const std::vector<std::string>& rows,
                          const std::vector<std::string>& cards = {}, const std::string& heap = "");

}  // namespace nearglow

#pragma once

#include <cstdio>
#include <string>

#include "core/positions.h"

namespace nearglow::bench {

/// A path, whose file is deleted by the destructor.
struct TemporaryFile {
  explicit TemporaryFile(const std::string& extension);
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { std::remove(path.c_str()); }

  std::string path;
};

/// A file of random points.
struct SampleFile : TemporaryFile {
  /// The format is csv, npy, ply or las. The CSV has two coordinates and a label; the others have three
  /// coordinates, and PLY and LAS also have colours.
  SampleFile(const std::string& format, Row rows);
};

/// Writes a coloured LAS file, to the millimetre, that is shaped like an airborne survey: overlapping strips
/// of scan lines over hills, woods and roofs. Some strips are flown three times as slowly as others.
void write_survey(const std::string& path, Row rows);

/// An NPY file of random float32 numbers, or a CSV file of decimals, as bytes.
std::string wide_table(const std::string& format, Row rows, std::size_t columns);

}  // namespace nearglow::bench

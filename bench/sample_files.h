#pragma once

#include <cstdio>
#include <string>

#include "core/positions.h"

namespace nearglow::bench {

/// A temporary file of random points, deleted by the destructor.
struct SampleFile {
  /// The format is csv, npy, ply or las. The CSV has two coordinates and a label; the others have three
  /// coordinates, and PLY and LAS also have colours.
  SampleFile(const std::string& format, Row rows);
  SampleFile(const SampleFile&) = delete;
  SampleFile& operator=(const SampleFile&) = delete;
  ~SampleFile() { std::remove(path.c_str()); }

  std::string path;
};

}  // namespace nearglow::bench

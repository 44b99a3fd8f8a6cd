#pragma once

#include <cstdio>
#include <string>

#include "core/positions.h"

namespace nearglow::bench {

/// A file of random points in the temporary folder, which goes with this object.
struct SampleFile {
  /// The format is csv, npy, ply or las. The CSV has two coordinates and a label; the others have three
  /// coordinates, and PLY and LAS colours too.
  SampleFile(const std::string& format, Row rows);
  SampleFile(const SampleFile&) = delete;
  SampleFile& operator=(const SampleFile&) = delete;
  ~SampleFile() { std::remove(path.c_str()); }

  std::string path;
};

}  // namespace nearglow::bench

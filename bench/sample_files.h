#pragma once

#include <string>

#include "core/positions.h"

namespace nearglow::bench {

/// Writes a file of random points in the format that its extension names: csv, npy, ply or las. The CSV has
/// two coordinates and a label; the others have three coordinates, and PLY and LAS colours too.
void write_sample(const std::string& path, Row rows);

}  // namespace nearglow::bench

#pragma once

#include <array>
#include <string>
#include <vector>

#include "app/render/image.h"

namespace nearglow {

/// A rectangle of a picture, as a JPEG or a PNG file.
struct Patch {
  glm::ivec2 corner_px;
  glm::ivec2 size_px;
  int shrink = 1;  ///< One pixel of the file covers this many of the picture, each way.
  std::string file;
};

/// Turns a series of pictures into patches that bring a view from each to the next. It compares them in
/// tiles, so that what stands still stays lossless, and it encodes the patches on all threads.
class FrameEncoder {
 public:
  FrameEncoder();

  /// JPEG patches for what differs from the last picture, at the best quality that takes about `most_bytes`.
  std::vector<Patch> changes_to(Image picture, std::size_t most_bytes);

  /// PNG patches for what the view has only as JPEG: all of it, or as much as takes about `most_bytes`.
  std::vector<Patch> refinements(std::size_t most_bytes);
  bool has_refinements() const;

  glm::ivec2 size_px() const { return picture_.size; }

  /// For a view that has nothing: the next picture is sent whole.
  void start_over();

 private:
  using Tiles = std::vector<std::uint8_t>;

  Tiles tiles_that_differ(const Image& picture) const;
  /// The best step of quality that is expected to fit.
  std::size_t step_for(double pixels, double most_bytes) const;
  std::vector<Patch> lossy_patches(const Tiles& tiles, std::size_t step) const;

  Image picture_;
  Tiles lossy_tiles_;
  /// What a pixel costs at each step of quality, relative to the others, and the factor that makes it bytes.
  std::vector<double> costs_;
  double bytes_per_cost_ = 0.5;
  double lossless_bytes_per_pixel_ = 1;
};

}  // namespace nearglow

#include "app/remote/frame_encoder.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>
#include <turbojpeg.h>

#include <algorithm>
#include <cstring>
#include <glm/common.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <numeric>

#include "core/error.h"

namespace nearglow {
namespace {

constexpr int tile_px = 64;

struct QualityStep {
  int quality;
  TJSAMP sampling;
  int shrink;
  double usual_cost;
};

/// Dense points are noise to JPEG, so a slow link needs fewer pixels as well as a lower quality.
constexpr auto quality_steps = std::to_array<QualityStep>({{90, TJSAMP_444, 1, 1},
                                                           {80, TJSAMP_420, 1, 0.45},
                                                           {55, TJSAMP_420, 1, 0.27},
                                                           {30, TJSAMP_420, 1, 0.16},
                                                           {60, TJSAMP_420, 2, 0.07},
                                                           {35, TJSAMP_420, 2, 0.04},
                                                           {45, TJSAMP_420, 3, 0.02},
                                                           {40, TJSAMP_420, 4, 0.01},
                                                           {40, TJSAMP_420, 8, 0.003}});

glm::ivec2 tiles_in(glm::ivec2 size_px) {
  return (size_px + tile_px - 1) / tile_px;
}

/// Covers the marked tiles with rectangles of at most `most_rows` rows of tiles.
std::vector<Patch> rectangles_of(const std::vector<std::uint8_t>& marked, glm::ivec2 size_px, int most_rows) {
  const glm::ivec2 tiles = tiles_in(size_px);
  std::vector<Patch> patches;
  for (int y = 0; y < tiles.y; ++y) {
    const auto row = marked.begin() + y * tiles.x;
    const auto row_end = row + tiles.x;
    for (auto run = std::find(row, row_end, 1); run != row_end; run = std::find(run, row_end, 1)) {
      const glm::ivec2 corner = glm::ivec2(run - row, y) * tile_px;
      run = std::find(run, row_end, 0);
      const glm::ivec2 size = glm::min(glm::ivec2(run - row, y + 1) * tile_px, size_px) - corner;
      const auto above = std::ranges::find_if(patches, [&](const Patch& other) {
        return other.corner_px + glm::ivec2(0, other.size_px.y) == corner && other.size_px.x == size.x &&
               other.size_px.y < most_rows * tile_px;
      });
      above != patches.end() ? void(above->size_px.y += size.y) : patches.push_back({corner, size});
    }
  }
  return patches;
}

/// A patch's part of the picture, opaque, and shrunk by a box filter.
Image pixels_of(const Patch& patch, const Image& picture) {
  const glm::ivec2 size = (patch.size_px + patch.shrink - 1) / patch.shrink;
  Image part{size, std::vector<Image::Pixel>(static_cast<std::size_t>(size.x) * size.y)};
  auto* out = part.pixels.data();
  for (int top = 0; top < patch.size_px.y; top += patch.shrink) {
    const Image::Pixel* row = &picture.at(patch.corner_px + glm::ivec2(0, top));
    if (patch.shrink == 1) {
      out = std::transform(row, row + size.x, out,
                           [](Image::Pixel pixel) { return Image::Pixel(pixel.r, pixel.g, pixel.b, 255); });
      continue;
    }
    for (int left = 0; left < patch.size_px.x; left += patch.shrink) {
      const glm::ivec2 box = glm::min(patch.size_px - glm::ivec2(left, top), patch.shrink);
      glm::ivec3 sum(0);
      for (int y = 0; y < box.y; ++y) {
        for (int x = 0; x < box.x; ++x) {
          sum += glm::ivec3(row[y * picture.size.x + left + x]);
        }
      }
      *out++ = Image::Pixel(glm::vec3(sum) * (1.0F / static_cast<float>(box.x * box.y)) + 0.5F, 255);
    }
  }
  return part;
}

std::string encode_jpeg(const Image& image, const QualityStep& step) {
  const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  const int status = tjCompress2(encoder.get(), &image.pixels.front().r, image.size.x, 0, image.size.y,
                                 TJPF_RGBX, &bytes, &size, step.sampling, step.quality, 0);
  const std::unique_ptr<unsigned char, decltype(&tjFree)> owner(bytes, tjFree);
  if (status != 0) throw Error(std::string("JPEG: ") + tjGetErrorStr2(encoder.get()));
  return {reinterpret_cast<const char*>(bytes), size};
}

double bytes_in(const std::vector<Patch>& patches) {
  return std::accumulate(patches.begin(), patches.end(), 0.0, [](double sum, const Patch& patch) {
    return sum + static_cast<double>(patch.file.size());
  });
}

double pixels_in(const std::vector<std::uint8_t>& marked) {
  return static_cast<double>(std::ranges::count(marked, 1) * tile_px * tile_px);
}

}  // namespace

FrameEncoder::FrameEncoder() : costs_(quality_steps.size()) {
  std::ranges::transform(quality_steps, costs_.begin(), &QualityStep::usual_cost);
}

FrameEncoder::Tiles FrameEncoder::tiles_that_differ(const Image& picture) const {
  const glm::ivec2 tiles = tiles_in(picture.size);
  Tiles differ(static_cast<std::size_t>(tiles.x) * tiles.y, 1);
  if (picture.size != picture_.size) return differ;
  tbb::parallel_for(0, tiles.x * tiles.y, [&](int tile) {
    glm::ivec2 px = glm::ivec2(tile % tiles.x, tile / tiles.x) * tile_px;
    const glm::ivec2 end = glm::min(px + tile_px, picture.size);
    const std::size_t row_bytes = (end.x - px.x) * sizeof(Image::Pixel);
    while (px.y < end.y && std::memcmp(&picture.at(px), &picture_.at(px), row_bytes) == 0) {
      ++px.y;
    }
    differ[tile] = px.y < end.y ? 1 : 0;
  });
  return differ;
}

std::size_t FrameEncoder::step_for(double pixels, double most_bytes) const {
  return std::find_if(costs_.begin(), costs_.end() - 1,
                      [&](double cost) { return pixels * cost * bytes_per_cost_ <= most_bytes; }) -
         costs_.begin();
}

std::vector<Patch> FrameEncoder::lossy_patches(const Tiles& tiles, std::size_t step) const {
  const QualityStep& quality = quality_steps.at(step);
  // Each file has 600 bytes of tables, so small ones are fewer.
  std::vector<Patch> patches = rectangles_of(tiles, picture_.size, 2 * quality.shrink);
  tbb::parallel_for_each(patches, [&](Patch& patch) {
    patch.shrink = quality.shrink;
    patch.file = encode_jpeg(pixels_of(patch, picture_), quality);
  });
  return patches;
}

std::vector<Patch> FrameEncoder::changes_to(Image picture, std::size_t most_bytes) {
  const Tiles changed = tiles_that_differ(picture);
  const double pixels = pixels_in(changed);
  if (pixels == 0) return {};
  picture_ = std::move(picture);
  lossy_tiles_.resize(changed.size());
  std::ranges::transform(lossy_tiles_, changed, lossy_tiles_.begin(), std::ranges::max);

  // More would only keep the view's decoder busy.
  const double budget = std::min(static_cast<double>(most_bytes), 1e6);
  std::size_t step = step_for(pixels, budget);
  std::vector<Patch> patches = lossy_patches(changed, step);
  bytes_per_cost_ = bytes_in(patches) / pixels / costs_[step];
  while (bytes_in(patches) > 1.4 * budget && step + 1 < costs_.size()) {
    const double too_many = bytes_in(patches);
    const std::size_t before = std::exchange(step, std::max(step + 1, step_for(pixels, budget)));
    patches = lossy_patches(changed, step);
    bytes_per_cost_ = bytes_in(patches) / pixels / costs_[step];
    // Knowing how the two steps compare on such pictures spares the next frame a second try.
    costs_[before] = too_many / pixels / bytes_per_cost_;
  }
  return patches;
}

std::vector<Patch> FrameEncoder::refinements(std::size_t most_bytes) {
  Tiles chosen(lossy_tiles_.size());
  double room_px = static_cast<double>(most_bytes) / std::max(lossless_bytes_per_pixel_, 0.5);
  for (std::size_t tile = 0; tile < chosen.size() && room_px > 0; ++tile) {
    std::swap(chosen[tile], lossy_tiles_[tile]);
    room_px -= chosen[tile] * tile_px * tile_px;
  }
  std::vector<Patch> patches = rectangles_of(chosen, picture_.size, 2);
  tbb::parallel_for_each(
      patches, [&](Patch& patch) { patch.file = encode_png(pixels_of(patch, picture_), PngEffort::fast); });
  if (!patches.empty()) lossless_bytes_per_pixel_ = bytes_in(patches) / pixels_in(chosen);
  return patches;
}

bool FrameEncoder::has_refinements() const {
  return std::ranges::count(lossy_tiles_, 1) > 0;
}

void FrameEncoder::start_over() {
  picture_ = {};
  lossy_tiles_.clear();
}

}  // namespace nearglow

#include "cpu/splatter.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>

#include "cpu/passes.h"

namespace nearglow {
namespace {

/// How many per-thread images to use. Each must be cleared and merged, so it needs enough points to pay off.
std::size_t images_for(Row rows, std::size_t pixels, std::size_t image_bytes) {
  constexpr std::size_t most_bytes = 1 << 29;
  return std::clamp<std::size_t>(std::min(rows / pixels, most_bytes / image_bytes), 1,
                                 tbb::this_task_arena::max_concurrency());
}

}  // namespace

Candidate Splatter::draw(const Drawing& drawing, AccumulateMode mode, Row rows, Row parts,
                         const AddPart& add_part) {
  const std::size_t pixels = drawing.projection.pixels();
  const bool starts_afresh = drawing.lod.first == 0;
  if (starts_afresh) {
    const std::size_t bytes =
        (pixels * planes_for(mode, drawing.stacking.layers) + 1) * accumulator_bytes(mode);
    images_.resize(images_for(rows, pixels, bytes));
    for (Buffer<std::byte>& image : images_) {
      if (image.size() != bytes) image = Buffer<std::byte>(bytes, "the picture");
    }
  }

  std::vector<Candidate> best(images_.size());
  std::atomic<Row> next_part = 0;
  tbb::parallel_for(std::size_t{0}, images_.size(), [&](std::size_t worker) {
    Buffer<std::byte>& image = images_[worker];
    if (starts_afresh) std::ranges::fill(image.span(), std::byte{0});
    for (Row part = next_part++; part < parts; part = next_part++) {
      best[worker] = std::min(best[worker], add_part(part, image.data()));
    }
  });
  tbb::parallel_for(std::size_t{0}, divide_up(pixels, resolve_run_pixels), [&](std::size_t run) {
    const std::size_t first = run * resolve_run_pixels;
    resolve_run(images_, mode, first, std::min(resolve_run_pixels, pixels - first), drawing);
  });
  return *std::min_element(best.begin(), best.end());
}

}  // namespace nearglow

#include "cpu/splatter.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "cpu/passes.h"

namespace nearglow {

Candidate Splatter::draw(const Drawing& drawing, AccumulateMode mode, Row rows, Row parts,
                         const AddPart& add_part) {
  if (drawing.lod.first == 0) clear(drawing, mode, rows);
  const Candidate best = add(parts, add_part);
  resolve(drawing, mode);
  return best;
}

void Splatter::clear(const Drawing& drawing, AccumulateMode mode, Row rows, std::size_t most_bytes) {
  const std::size_t pixels = drawing.projection.pixels();
  const std::size_t bytes =
      (pixels * planes_for(mode, drawing.stacking.layers) + 1) * accumulator_bytes(mode);
  // Each image must be cleared and merged, so it needs enough points to pay off.
  images_.resize(std::clamp<std::size_t>(std::min(rows / pixels, most_bytes / bytes), 1,
                                         tbb::this_task_arena::max_concurrency()));
  for (Buffer<std::byte>& image : images_) {
    if (image.size() != bytes) image = Buffer<std::byte>(bytes, "the picture");
  }
  is_to_clear_ = true;
}

Candidate Splatter::add(Row parts, const AddPart& add_part) {
  const bool clears = std::exchange(is_to_clear_, false);
  std::vector<Candidate> best(images_.size());
  std::atomic<Row> next_part = 0;
  tbb::parallel_for(std::size_t{0}, images_.size(), [&](std::size_t worker) {
    Buffer<std::byte>& image = images_[worker];
    if (clears) std::ranges::fill(image.span(), std::byte{0});
    for (Row part = next_part++; part < parts; part = next_part++) {
      best[worker] = std::min(best[worker], add_part(part, image.data()));
    }
  });
  return *std::min_element(best.begin(), best.end());
}

void Splatter::resolve(const Drawing& drawing, AccumulateMode mode) const {
  const std::size_t pixels = drawing.projection.pixels();
  tbb::parallel_for(std::size_t{0}, divide_up(pixels, resolve_run_pixels), [&](std::size_t run) {
    const std::size_t first = run * resolve_run_pixels;
    resolve_run(images_, mode, first, std::min(resolve_run_pixels, pixels - first), drawing);
  });
}

}  // namespace nearglow

#include "cuda/accumulators.cuh"

#include "core/error.h"

namespace nearglow {
namespace {

__global__ void carry_packed(unsigned long long* packed, unsigned pixels,
                             Accumulator<AccumulateMode::shade>* accumulators) {
  for (unsigned pixel = grid_thread(); pixel < pixels; pixel += grid_threads()) {
    const std::uint64_t word = packed[pixel];
    if (word == 0) continue;
    accumulators[pixel].add({{word & ((1U << packed_count_bits) - 1), word >> packed_count_bits}});
    packed[pixel] = 0;
  }
}

template <AccumulateMode Kind>
__global__ void write_splats(const Accumulator<Kind>* accumulators, unsigned pixels, unsigned planes,
                             Splat* splats) {
  for (unsigned pixel = grid_thread(); pixel < pixels; pixel += grid_threads()) {
    Splat highest = 0;
    for (unsigned plane = 0; plane < planes; ++plane) {
      highest = std::max(highest, accumulators[plane * pixels + pixel].splat(plane));
    }
    splats[pixel] = highest;
  }
}

}  // namespace

void DeviceAccumulators::clear(const Drawing& drawing, AccumulateMode mode) {
  mode_ = mode;
  planes_ = planes_for(mode, drawing.stacking.layers);
  pixels_ = planes_ * static_cast<unsigned>(drawing.projection.pixels());
  const std::size_t accumulator_words = pixels_ * accumulator_bytes(mode) / sizeof(std::uint64_t);
  const std::size_t bytes =
      (accumulator_words + (mode == AccumulateMode::shade ? pixels_ : 0)) * sizeof(std::uint64_t);

  auto* words = static_cast<unsigned long long*>(memory_.at_least(bytes, "the picture"));
  launcher_.device().clear(words, bytes);
  image_ = {words, words + accumulator_words, static_cast<unsigned>(drawing.projection.screen_px().x)};
}

bool DeviceAccumulators::prepare_bins(const Drawing& drawing, const Positions& positions,
                                      std::size_t bucket_bytes) {
  const CudaTuning& tuning = launcher_.tuning();
  // Every round of bins ends by visiting every pixel, so it must have several points for each.
  const Row least_rows = tuning.least_binned_rows_per_pixel * pixels_;
  if (!allows_bins_ || drawing.lod != LodSlice{} || positions.count < least_rows ||
      divide_up(pixels_, bin_count) > BinnedPixel::no_index ||
      !are_scattered(launcher_, positions, drawing.projection))
    return false;

  const std::size_t batch_bytes = bin_count * bucket_bytes;
  const Row batches = divide_up(positions.count, batch_rows_);
  if (bins_.bytes() == 0) {
    // Half of the free memory is left for what cannot be done without.
    const std::size_t bytes =
        std::min({batches * batch_bytes, tuning.most_bin_bytes, free_device_bytes() / 2});
    if (bytes / batch_bytes * batch_rows_ < least_rows) return false;
    try {
      bins_.at_least(bytes, "the bins");
    } catch (const OutOfMemory&) {
      return allows_bins_ = false;
    }
  }
  image_.buckets_per_bin = static_cast<unsigned>(std::min(batches, bins_.bytes() / batch_bytes));
  if (image_.buckets_per_bin > 0) image_.buckets = static_cast<std::byte*>(bins_.at_least(0, "the bins"));
  return image_.buckets != nullptr;
}

bool DeviceAccumulators::drop_bins() {
  allows_bins_ = false;
  return std::exchange(bins_, {}).bytes() > 0;
}

void DeviceAccumulators::carry(Row rows) {
  if (image_.buckets != nullptr)
    sum_bins(launcher_, image_, mode_, pixels_, static_cast<unsigned>(divide_up(rows, batch_rows_)));
  if (mode_ != AccumulateMode::shade) return;
  launcher_.launch(carry_packed, pixels_, image_.packed, pixels_,
                   reinterpret_cast<Accumulator<AccumulateMode::shade>*>(image_.accumulators));
}

void DeviceAccumulators::resolve(const Drawing& drawing) {
  if (drawing.form == Form::sums)
    return launcher_.device().copy(drawing.canvas.data, image_.accumulators,
                                   pixels_ * accumulator_bytes(mode_));
  with_mode(mode_, [&](auto kind) {
    constexpr AccumulateMode mode = decltype(kind)::value;
    launcher_.launch(write_splats<mode>, pixels_ / planes_,
                     reinterpret_cast<const Accumulator<mode>*>(image_.accumulators), pixels_ / planes_,
                     planes_, static_cast<Splat*>(drawing.canvas.data));
  });
}

}  // namespace nearglow

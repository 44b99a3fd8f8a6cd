#include "cuda/accumulators.cuh"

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
__global__ void write_splats(const Accumulator<Kind>* accumulators, unsigned pixels, Splat* splats) {
  for (unsigned pixel = grid_thread(); pixel < pixels; pixel += grid_threads()) {
    splats[pixel] = accumulators[pixel].splat();
  }
}

}  // namespace

AccumulatorImage DeviceAccumulators::begin(const Drawing& drawing, AccumulateMode mode) {
  if (drawing.lod.first != 0) return image_;
  mode_ = mode;
  pixels_ = static_cast<unsigned>(drawing.projection.pixels());
  const std::size_t accumulator_words = pixels_ * accumulator_bytes(mode) / sizeof(std::uint64_t);
  const std::size_t bytes =
      (accumulator_words + (mode == AccumulateMode::shade ? pixels_ : 0)) * sizeof(std::uint64_t);

  auto* words = static_cast<unsigned long long*>(memory_.at_least(bytes, "the picture"));
  launcher_.device().clear(words, bytes);
  return image_ = {words, words + accumulator_words, static_cast<unsigned>(drawing.projection.screen_px().x)};
}

void DeviceAccumulators::carry() {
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
    launcher_.launch(write_splats<mode>, pixels_,
                     reinterpret_cast<const Accumulator<mode>*>(image_.accumulators), pixels_,
                     static_cast<Splat*>(drawing.canvas.data));
  });
}

}  // namespace nearglow

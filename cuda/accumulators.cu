#include "cuda/accumulators.cuh"

namespace nearglow {
namespace {

__global__ void carry_packed(unsigned long long* packed, unsigned pixels, Tally<Ink::shade>* tallies) {
  for (unsigned pixel = grid_thread(); pixel < pixels; pixel += grid_threads()) {
    const std::uint64_t word = packed[pixel];
    if (word == 0) continue;
    tallies[pixel].add({{word & ((1U << packed_count_bits) - 1), word >> packed_count_bits}});
    packed[pixel] = 0;
  }
}

template <Ink Kind>
__global__ void write_splats(const Tally<Kind>* tallies, unsigned pixels, Splat* splats) {
  for (unsigned pixel = grid_thread(); pixel < pixels; pixel += grid_threads()) {
    splats[pixel] = tallies[pixel].splat();
  }
}

}  // namespace

TallyImage DeviceTallies::begin(const Drawing& drawing, Ink ink) {
  if (drawing.portion.first != 0) return image_;
  ink_ = ink;
  pixels_ = static_cast<unsigned>(drawing.projection.pixels());
  std::size_t tally_words = 0;
  with_ink(ink,
           [&](auto kind) { tally_words = std::size_t{pixels_} * (1 + channels_of<decltype(kind)::value>); });
  const std::size_t bytes = (tally_words + (ink == Ink::shade ? pixels_ : 0)) * sizeof(std::uint64_t);

  auto* words = static_cast<unsigned long long*>(memory_.at_least(bytes, "the picture"));
  launcher_.device().clear(words, bytes);
  return image_ = {words, words + tally_words, static_cast<unsigned>(drawing.projection.screen_px().x)};
}

void DeviceTallies::carry() {
  if (ink_ != Ink::shade) return;
  launcher_.launch(carry_packed, pixels_, image_.packed, pixels_,
                   reinterpret_cast<Tally<Ink::shade>*>(image_.tallies));
}

void DeviceTallies::resolve(Splat* splats) {
  with_ink(ink_, [&](auto kind) {
    constexpr Ink ink = decltype(kind)::value;
    launcher_.launch(write_splats<ink>, pixels_, reinterpret_cast<const Tally<ink>*>(image_.tallies), pixels_,
                     splats);
  });
}

}  // namespace nearglow

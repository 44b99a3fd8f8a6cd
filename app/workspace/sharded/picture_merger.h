#pragma once

#include "core/buffer.h"
#include "core/point_set.h"
#include "core/ranks.h"

namespace nearglow {

/// One rank's part in merging all ranks' sums into splats, by direct-send compositing: each rank is sent one
/// stripe of every picture and merges it, and rank 0 gathers the stripes. So a rank sends and receives about
/// one picture, however many ranks and points there are.
class PictureMerger {
 public:
  /// Room for this rank's picture as Form::sums. It keeps its contents while the layout stays the same.
  std::span<std::byte> sums_for(std::size_t pixels, AccumulateMode mode, unsigned layers);

  /// All ranks call it at once. Only rank 0 has `splats`.
  void merge(Rank& rank, Splat* splats);

 private:
  /// Writes other ranks' stripes with 32 bits a word, which halves what is sent. False if some sum has more.
  bool narrow_stripes(RowRange own);

  template <class Word>
  void merge_stripe(const Rank& rank, RowRange own, Splat* splats) const;

  std::size_t pixels_ = 0;
  AccumulateMode mode_ = AccumulateMode::count;
  unsigned planes_ = 0;
  std::size_t pixel_words_ = 0;

  Buffer<std::uint64_t> sums_;
  Buffer<std::uint32_t> narrow_;
  Buffer<std::uint64_t> received_;  ///< By plane, then rank. It may hold narrow words.
  Buffer<Splat> splats_;
};

}  // namespace nearglow

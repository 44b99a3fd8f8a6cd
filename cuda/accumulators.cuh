#pragma once

#include "cuda/bins.cuh"

namespace nearglow {

/// Owns the accumulator image, which persists across the LOD slices of a drawing, and the bins.
class DeviceAccumulators {
 public:
  explicit DeviceAccumulators(Launcher& launcher) : launcher_(launcher) {}

  /// Starts a drawing of `positions`, which need only be like those that will be drawn.
  /// `launch(splats, image, most_rows)` must add the points in launches of at most `most_rows`, through the
  /// class that the std::type_identity `splats` names, and call carry() after each.
  template <AccumulateMode Kind, class Launch>
  void draw(const Drawing& drawing, const Positions& positions, const Launch& launch) {
    if (drawing.lod.first == 0) clear(drawing, Kind);
    image_.buckets = nullptr;
    const Row most_rows = most_launch_rows();
    if constexpr (Kind != AccumulateMode::depth) {
      batch_rows_ = BlockBins<Kind>::batch_tiles * tile_rows;
      if (prepare_bins(drawing, positions, sizeof(Bucket<Kind>))) {
        launch(std::type_identity<BlockBins<Kind>>{}, image_,
               std::min(most_rows, Row{image_.buckets_per_bin} * batch_rows_));
        return resolve(drawing);
      }
    }
    launch(std::type_identity<BlockSplats<Kind>>{}, image_, most_rows);
    resolve(drawing);
  }

  /// The steps of draw(), for a caller that needs no bins.
  void clear(const Drawing& drawing, AccumulateMode mode);
  const AccumulatorImage& image() const { return image_; }
  Row most_launch_rows() const {
    return std::min(launcher_.tuning().chunk_rows, mode_ == AccumulateMode::shade
                                                       ? (Row{1} << packed_count_bits) - tile_rows
                                                       : Row{1} << 30);
  }
  /// Starts writing the finished image to the drawing's canvas.
  void resolve(const Drawing& drawing);

  /// Adds to the accumulators what a launch of `rows` rows has left in bins or in packed shade words.
  void carry(Row rows);

  /// Frees the bins and does without them, until allow_bins(). False if there were none.
  bool drop_bins();
  void allow_bins() { allows_bins_ = true; }

 private:
  /// Gives the image its buckets, if they will pay and there is room.
  bool prepare_bins(const Drawing& drawing, const Positions& positions, std::size_t bucket_bytes);

  Launcher& launcher_;
  GrowingDeviceArray memory_;
  GrowingDeviceArray bins_;
  bool allows_bins_ = true;
  AccumulatorImage image_{};
  AccumulateMode mode_ = AccumulateMode::count;
  unsigned planes_ = 1;
  unsigned pixels_ = 0;  ///< Of all planes.
  unsigned batch_rows_ = 0;
};

}  // namespace nearglow

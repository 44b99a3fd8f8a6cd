#pragma once

#include "cuda/tree_search.cuh"

namespace nearglow {

class CudaIndex final : public NeighbourIndex {
 public:
  /// As Engine::index, for positions in device memory. The engine's indexes share `scratch`.
  CudaIndex(Launcher& launcher, GrowingDeviceArray& scratch, const Positions& positions, const RowSet* kept,
            const ProgressRange& progress);

  void search(const Positions& places, const NeighbourQuery& query, const ProgressRange& progress) override;

 private:
  void search_on_device(const Positions& places, const NeighbourQuery& query, const ProgressRange& progress);
  void search_from_host(const Positions& places, const NeighbourQuery& query, const ProgressRange& progress);

  Launcher& launcher_;
  GrowingDeviceArray& scratch_;
  DeviceArray<std::byte> memory_;
  AnyTree tree_;
  unsigned points_ = 0;
};

}  // namespace nearglow

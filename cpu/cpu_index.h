#pragma once

#include "core/buffer.h"
#include "core/neighbour_tree.h"
#include "core/row_set.h"

namespace nearglow {

class CpuIndex final : public NeighbourIndex {
 public:
  /// As Engine::index.
  CpuIndex(const Positions& positions, const RowSet* kept, const ProgressRange& progress);

  void search(const Positions& places, const NeighbourQuery& query, const ProgressRange& progress) override;

 private:
  Buffer<std::byte> memory_;
  AnyTree tree_;
};

}  // namespace nearglow

#include "io/frames/stacked_frames.h"

#include "dataset/table_slice.h"

namespace nearglow {
namespace {

class StackedFrames final : public Trajectory {
 public:
  explicit StackedFrames(Contents stack) : stack_(std::move(stack)) {}

 private:
  bool find_next(const ProgressRange& /*progress*/) override { return found_++ < stack_.stacked_frames; }

  Contents read_found(std::size_t frame, const ProgressRange& /*progress*/) override {
    const Row rows = stack_.table->rows() / stack_.stacked_frames;
    Contents contents = stack_;
    contents.table = std::make_shared<TableSlice>(stack_.table, RowRange{frame * rows, rows});
    return contents;
  }

  Contents stack_;
  std::size_t found_ = 0;
};

}  // namespace

std::shared_ptr<Trajectory> trajectory_of_stack(Contents stack) {
  return std::make_shared<StackedFrames>(std::move(stack));
}

}  // namespace nearglow

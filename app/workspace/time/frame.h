#pragma once

#include <map>
#include <mutex>

#include "app/workspace/row_state.h"
#include "dataset/held_coloring.h"
#include "io/file_source.h"

namespace nearglow {

class FrameRecipe;

/// One frame of a trajectory, with the parts of a RowState that take a pass over its table.
struct Frame {
  std::shared_ptr<const FileSource> source;
  std::shared_ptr<const FrameRecipe> recipe;  ///< Of the rest.

  std::shared_ptr<const Coloring> coloring;
  SharedRows passed;
  SharedRows found;
  Marks marks;

  const FrameInfo& info() const { return source->dataset.frame.value(); }

  /// About how much memory it holds, on each rank if it is sharded.
  std::uint64_t bytes() const;

  /// Not finite for a row that has none.
  Point position_of(Row row) const;

  /// Whether `rows` has these very parts, and the recipe would make their like.
  bool is_part_of(const RowState& rows) const;

  /// `rows`, which is of the frame with the ids `from`, for this frame. It has yet to be derived. Rows where
  /// its pins are likely to be spare a search.
  RowState carried(RowState rows, const ParticleIds& from, std::span<const Row> likely_rows) const;
  /// Says why marks may have come to other particles from that frame, or nothing.
  std::string warning_on_marks(const ParticleIds& from) const;
  /// What carried() does to the pins.
  void carry_pins(std::vector<Row>& pins, std::vector<AbsentPin>& absent, const ParticleIds& from,
                  std::span<const Row> likely_rows = {}) const;
};

using SharedFrame = std::shared_ptr<const Frame>;

/// What the user has made of one frame, in a form that gives the same for any other: the colouring, the
/// filter, the search and the marks. Many threads may use it at once.
class FrameRecipe : public std::enable_shared_from_this<FrameRecipe> {
 public:
  /// The frame on show as `rows` has it, with a new recipe. `before` is how it last was, if it has been.
  static SharedFrame frame_of(std::shared_ptr<const FileSource> source, const RowState& rows,
                              const Frame* before);

  bool has_scale_of(const Coloring& coloring) const { return coloring_->has_scale_of(coloring); }

  /// Errors name the file and the frame.
  SharedFrame apply(std::shared_ptr<const FileSource> source, const ProgressRange& progress) const;

 private:
  Marks marks_in(const SharedParticleIds& frame) const;

  /// With missing values for the columns that it lacks, as early snapshots lack those of stars.
  std::shared_ptr<const Table> with_known_columns(const std::shared_ptr<const Table>& table) const;

  std::map<std::string, ColumnInfo> columns_;
  std::shared_ptr<HeldColoring> coloring_;
  std::string where_;
  std::optional<std::string> sought_text_;
  Marks marks_;

  /// The same in a frame with no rows. Sorting the ids once makes each later frame a single pass.
  mutable std::optional<Marks> marks_by_id_;
  mutable std::mutex sorting_;
};

/// The rows in `to` of a few rows of `from`.
std::vector<std::optional<Row>> carried_rows(std::span<const Row> rows, const ParticleIds& from,
                                             const ParticleIds& to);

/// The ids of all pins, the oldest first.
std::vector<ParticleId> pinned_ids(std::span<const Row> pins, std::span<const AbsentPin> absent,
                                   const ParticleIds& particles);

}  // namespace nearglow

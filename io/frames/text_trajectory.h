#pragma once

#include <glm/mat3x3.hpp>

#include "io/bytes/window.h"
#include "io/frames/trajectory.h"
#include "io/text/table.h"

/// What LAMMPS dumps and XYZ files share: frames of a header and a line for each atom.
namespace nearglow {

/// A larger trajectory stays on disk, as does a larger binary file that is one frame.
inline constexpr std::uint64_t most_frame_bytes_kept = 32'000'000;

/// A column that is computed from others, as x is from a fraction of the box.
struct AffineColumn {
  std::string name;
  double offset = 0;
  std::vector<std::pair<std::size_t, double>> terms;  ///< Each a column and its factor.
};

std::shared_ptr<const Table> with_affine_columns(TextTable table, std::vector<AffineColumn> added);

struct FrameHeader {
  std::string format;
  Row atoms = 0;
  std::vector<std::string> columns;
  bool may_have_more = false;  ///< Further values in a line are nameless columns, and no fault.
  std::vector<AffineColumn> computed;
  std::vector<std::size_t> axes;  ///< Among both.
  std::string why_no_axes = "its atoms have no positions, such as x y z";
  std::string label;
  double period = 0;
};

/// The least distance between opposite faces of a box that wrap around, or 0 if none do.
double least_period(const glm::dmat3& edges, glm::bvec3 is_periodic);

/// Hands out a text's lines, without their ends.
class LineReader {
 public:
  LineReader(const FileBytes& text, std::size_t offset) : text_(&text), window_(text), offset_(offset) {}

  std::size_t offset() const { return offset_; }
  bool is_at_end() const { return offset_ >= text_->size(); }

  /// Valid until the next call. Throws an Error at the end of the text.
  std::string_view take();
  /// Passes up to `count` lines, and returns how many there were.
  Row skip(Row count, const ProgressRange& progress);
  void skip_blank_lines();
  /// Whether the next line starts so.
  bool is_at(std::string_view start) { return window_.from(offset_, start.size()).starts_with(start); }
  /// Moves to the next occurrence of `mark`, or else to the end and returns false.
  bool skip_to(std::string_view mark, const ProgressRange& progress);

  /// Throws an Error that says what the last line is, and what it should be.
  [[noreturn]] void fail(std::string_view wanted) const;

 private:
  const FileBytes* text_;
  ByteWindow window_;
  std::size_t offset_;
  std::size_t last_offset_ = 0;
};

/// The words between blanks.
std::vector<std::string> words_in(std::string_view line);

struct FrameFormat {
  /// Leaves the reader at the first atom.
  FrameHeader (*read_header)(LineReader& lines);
  /// What starts every frame and is in no atom's line, or nothing. With it, a broken frame spoils no other.
  std::string_view mark;
  /// What starts the lines that may follow a frame's atoms and are none, or nothing.
  std::string_view trailer;
  bool ends_every_line = false;  ///< So a last line with no end was probably cut.
};

extern const FrameFormat lammps_frames;
extern const FrameFormat xyz_frames;

bool starts_like_lammps(std::string_view head);
bool starts_like_xyz(std::string_view head);

/// The format of a trajectory that starts so, or null.
const FrameFormat* frame_format_for(std::string_view head);

SharedBytes without_byte_order_mark(const SharedBytes& text);

/// Throws an Error if the first frame is not whole.
std::shared_ptr<Trajectory> open_text_trajectory(const SharedBytes& text, const FrameFormat& format,
                                                 const LoadOptions& options, const ProgressRange& progress);

}  // namespace nearglow

#include "io/frames/text_trajectory.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "core/text.h"
#include "dataset/column_names.h"
#include "io/bytes/file_error.h"
#include "io/encoding.h"

namespace nearglow {
namespace {

[[noreturn]] void fail_count(Row promised, Row found) {
  throw Error(fmt::format("{}its header promises {}, and it has {}",
                          found < promised ? "it is cut short: " : "", counted(promised, "atom"),
                          format_count(found)));
}

SharedBytes copied_to_memory(const FileBytes& file, const ProgressRange& progress) {
  Buffer<char> all(file.size(), "a frame");
  in_parallel(file.size(), read_step_bytes, progress, [&](std::size_t begin, std::size_t end) {
    file.copy(begin, all.span().subspan(begin, end - begin));
  });
  return bytes_in_memory(std::move(all));
}

class TextTrajectory final : public Trajectory {
 public:
  TextTrajectory(SharedBytes text, const FrameFormat& format, const LoadOptions& options)
      : text_(std::move(text)),
        format_(format),
        most_bytes_kept_(options.most_bytes_kept),
        needs_axes_(options.axes.empty()),
        lines_(*text_, 0) {}

 private:
  struct Extent {
    std::size_t begin;
    std::size_t end;
  };

  bool find_next(const ProgressRange& progress) override {
    LineReader lines = lines_;
    lines.skip_blank_lines();
    if (lines.is_at_end()) return false;
    const std::size_t begin = lines.offset();
    naming_part(fmt::format("frame {}", extents_.size()), [&] { pass_frame(lines, progress); });
    const std::size_t end = lines.offset();
    while (!format_.trailer.empty() && lines.is_at(format_.trailer)) {
      lines.take();
    }
    lines_ = lines;
    const std::scoped_lock lock(mutex_);
    extents_.push_back({begin, end});
    return true;
  }

  void pass_frame(LineReader& lines, const ProgressRange& progress) const {
    const FrameHeader header = format_.read_header(lines);
    const LineReader at_body = lines;
    if (!format_.mark.empty() && lines.skip_to(format_.mark, progress)) return;
    if (const std::size_t cut = cut_mark_bytes(); cut > 0 && text_->size() - cut >= at_body.offset()) {
      lines = LineReader(*text_, text_->size() - cut);
      return;
    }
    if (header.atoms == 0) return;
    // A simulation that is still running, or was killed, leaves its last frame unfinished.
    LineReader counting = at_body;
    const Row whole = counting.skip(header.atoms - 1, progress);
    if (counting.is_at_end()) fail_count(header.atoms, whole);
    const std::size_t cells = words_in(counting.take()).size();
    if (counting.is_at_end() && cells < header.columns.size()) fail_count(header.atoms, whole);
    if (format_.mark.empty()) lines = counting;
  }

  /// The length of the text's last line if that is the start of a mark, and so of another frame. Else 0.
  std::size_t cut_mark_bytes() const {
    const HeldBytes tail = text_->read(text_->size() - std::min(text_->size(), format_.mark.size()));
    const std::string_view line = tail.view.substr(tail.view.rfind('\n') + 1);
    return format_.mark.starts_with(line) ? line.size() : 0;
  }

  Contents read_found(std::size_t frame, const ProgressRange& progress) override {
    return naming_part(fmt::format("frame {}", frame),
                       [&] { return read_extent(extent_of(frame), progress); });
  }

  Contents read_extent(Extent extent, const ProgressRange& progress) const {
    LineReader lines(*text_, extent.begin);
    FrameHeader header = format_.read_header(lines);
    if (needs_axes_ && header.axes.empty()) {
      throw Error(fmt::format("{}. Choose axes with --x and --y. Its columns are: {}", header.why_no_axes,
                              printable(listed(header.columns))));
    }
    TextIndex index = index_atoms(header, {std::min(lines.offset(), extent.end), extent.end}, progress);
    std::vector<TextColumn> columns(std::max(index.columns(), header.columns.size()));
    for (std::size_t i = 0; i < header.columns.size(); ++i) {
      columns[i].name = to_utf8(header.columns[i]);
    }
    Contents contents{
        .format = header.format,
        .table = with_affine_columns({std::move(index), std::move(columns)}, std::move(header.computed)),
        .axes = header.axes,
        .period = header.period,
        .label = printable(header.label)};
    if (format_.ends_every_line && text_->read(extent.end - 1, 1).view.front() > ' ')
      contents.notes.emplace_back("its last line has no end, so its last value may be cut short");
    return contents;
  }

  /// Throws an Error unless the lines are those that the header promises.
  TextIndex index_atoms(const FrameHeader& header, Extent atoms, const ProgressRange& progress) const {
    SharedBytes body = slice_of(text_, atoms.begin, atoms.end);
    if (body->disk() && body->size() <= most_bytes_kept_)
      body = copied_to_memory(*body, progress.part(0, 0.3));
    TextIndex index(body, 0, {.separator = blanks}, header.columns.size(), progress.part(0.3, 1));
    if (index.rows() != header.atoms) fail_count(header.atoms, index.rows());
    std::optional<std::size_t> misfit = index.short_offset();
    if (!misfit && !header.may_have_more && index.overlong().rows > 0) misfit = index.overlong().first_offset;
    if (!misfit) return index;
    LineReader faulty(*text_, atoms.begin + *misfit);
    faulty.take();
    faulty.fail(counted(header.columns.size(), "value"));
  }

  Extent extent_of(std::size_t frame) {
    const std::scoped_lock lock(mutex_);
    return extents_[frame];
  }

  SharedBytes text_;
  FrameFormat format_;
  std::uint64_t most_bytes_kept_;
  bool needs_axes_;
  LineReader lines_;  ///< After the last frame that was found.
  std::mutex mutex_;
  std::vector<Extent> extents_;
};

}  // namespace

double least_period(const glm::dmat3& edges, glm::bvec3 is_periodic) {
  double least = HUGE_VAL;
  for (int edge = 0; edge < 3; ++edge) {
    const Point normal = glm::normalize(glm::cross(edges[(edge + 1) % 3], edges[(edge + 2) % 3]));
    if (is_periodic[edge]) least = std::fmin(least, std::abs(glm::dot(edges[edge], normal)));
  }
  return std::isfinite(least) ? least : 0;
}

const FrameFormat* frame_format_for(std::string_view head) {
  if (head.starts_with(byte_order_mark)) head.remove_prefix(byte_order_mark.size());
  return starts_like_lammps(head) ? &lammps_frames : starts_like_xyz(head) ? &xyz_frames : nullptr;
}

SharedBytes without_byte_order_mark(const SharedBytes& text) {
  const bool has_mark = text->read(0, byte_order_mark.size()).view == byte_order_mark;
  return slice_of(text, has_mark ? byte_order_mark.size() : 0, text->size());
}

std::shared_ptr<Trajectory> open_text_trajectory(const SharedBytes& text, const FrameFormat& format,
                                                 const LoadOptions& options, const ProgressRange& progress) {
  auto trajectory = std::make_shared<TextTrajectory>(without_byte_order_mark(text), format, options);
  trajectory->find(text->size() <= most_frame_bytes_kept ? SIZE_MAX : 1, progress);
  return trajectory;
}

}  // namespace nearglow

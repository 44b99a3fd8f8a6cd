// --frames: several files as one trajectory.

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <filesystem>

#include "core/text.h"
#include "dataset/number.h"
#include "io/byte_stream.h"
#include "io/bytes/file_error.h"
#include "io/frames/text_trajectory.h"
#include "io/sets/sharing.h"
#include "io/source_reader.h"

namespace nearglow {
namespace {

/// Gives snap_007.hdf5 for snap_007.12.hdf5. Empty for a path of another form.
std::string without_part_number(std::filesystem::path path) {
  const std::string suffix = path.extension();
  const std::string part = path.replace_extension().extension();
  const bool is_part = (suffix == ".hdf5" || suffix == ".h5") && !part.empty() && is_count(part.substr(1));
  return is_part ? path.replace_extension().string() + suffix : "";
}

class FileSequence final : public Trajectory {
 public:
  FileSequence(std::vector<std::string> paths, LoadOptions options, Ranks* ranks)
      : paths_(std::move(paths)), options_(std::move(options)), ranks_(ranks) {
    options_.frame.reset();
    options_.most_bytes_kept = std::min(options_.most_bytes_kept, most_frame_bytes_kept);
  }

 private:
  struct Place {
    std::size_t file = 0;
    std::size_t frame = 0;  ///< Within the file.
    bool is_in_trajectory = false;
    std::size_t files = 1;  ///< Of a snapshot that is split.
  };

  bool find_next(const ProgressRange& progress) override {
    for (; next_.file < paths_.size(); next_ = {next_.file + next_.files}) {
      if (next_.frame == 0) next_.files = files_of_snapshot(next_.file, progress);
      const std::shared_ptr<Trajectory> frames = frames_in(next_.file, progress);
      const Count found = frames ? frames->find(next_.frame + 1, progress) : Count{1};
      // A broken frame keeps its place, so that reading it says what is wrong and later files still play.
      if (next_.frame >= found.frames + (found.fault.empty() ? 0 : 1)) continue;
      const std::scoped_lock lock(mutex_);
      places_.push_back({next_.file, next_.frame++, frames != nullptr, next_.files});
      return true;
    }
    return false;
  }

  Contents read_found(std::size_t frame, const ProgressRange& progress) override {
    const Place place = place_of(frame);
    const std::string& path = paths_[place.file];
    const std::shared_ptr<Trajectory> frames =
        place.is_in_trajectory ? frames_in(place.file, progress) : nullptr;
    std::optional<Contents> shared = read_on_ranks(place, frames.get(), progress);
    Contents contents =
        shared   ? std::move(*shared)
        : frames ? naming_errors(printable(path), [&] { return frames->read(place.frame, progress); })
                 : read_files(place, progress);
    const std::string name = printable(std::filesystem::path(path).filename().string());
    contents.label = contents.label.empty() ? name : name + ", " + contents.label;
    return contents;
  }

  Paths files_at(const Place& place) const {
    const std::span some = std::span(paths_).subspan(place.file, place.files);
    return some.size() > 1 ? Paths::of_set(".", {some.begin(), some.end()}) : Paths(some.front());
  }

  /// A frame is described by its `first` file, and has the rows of all.
  static Contents frame_of(Contents first, const Contents& joined, std::size_t files) {
    std::tie(first.table, first.axes, first.notes) = std::tie(joined.table, joined.axes, joined.notes);
    if (files > 1) first.column_notes.clear();
    note_missing_parts(files, first);
    return first;
  }

  Contents read_files(const Place& place, const ProgressRange& progress) const {
    const Paths source = files_at(place);
    const std::vector<std::string> paths = source.all();
    SourceReader reader(paths, options_, progress);
    const Contents first = reader.read(paths.front(), progress);
    const auto read_file = [&](std::size_t file, const ProgressRange& part) {
      return file == 0 ? first : reader.read(paths[file], part);
    };
    return frame_of(first, source.is_set() ? FileSet(source, read_file, progress).contents() : first,
                    place.files);
  }

  /// Empty unless there are ranks, and the frame is whole files with some rows. `frames` may be null.
  std::optional<Contents> read_on_ranks(const Place& place, Trajectory* frames,
                                        const ProgressRange& progress) const {
    if (ranks_ == nullptr || place.frame > 0 || (frames != nullptr && frames->find(2, progress).frames != 1))
      return std::nullopt;
    const OpenedSource opened = open_on_ranks(*ranks_, files_at(place), options_, OpenedAs::frame, progress);
    if (opened.contents.table->rows() == 0) return std::nullopt;
    return frame_of(opened.first_file, opened.contents, place.files);
  }

  /// The parts are named as in snap_007.0.hdf5 and snap_007.1.hdf5. So are t0.0.h5 and t0.1.h5, and only the
  /// header tells them apart.
  std::size_t files_of_snapshot(std::size_t first, const ProgressRange& progress) const {
    const std::string& path = paths_[first];
    const std::string snapshot = without_part_number(path);
    std::size_t parts = 1;
    while (!snapshot.empty() && first + parts < paths_.size() &&
           without_part_number(paths_[first + parts]) == snapshot)
      ++parts;
    if (parts == 1) return 1;
    try {
      return std::min(parts, SourceReader({path}, options_, progress).read(path, progress).split_files);
    } catch (const FileError&) {
      return 1;
    }
  }

  Place place_of(std::size_t frame) {
    const std::scoped_lock lock(mutex_);
    return places_[frame];
  }

  /// Null for a file that is one frame, or is faulty.
  std::shared_ptr<Trajectory> frames_in(std::size_t file, const ProgressRange& progress) {
    {
      const std::scoped_lock lock(mutex_);
      const auto known = std::ranges::find(open_, file, &OpenFile::first);
      if (known != open_.end()) return known->second;
    }
    std::shared_ptr<Trajectory> frames;
    try {
      frames = SourceReader({}, options_, progress).open_trajectory(paths_[file], progress);
    } catch (const FileError&) {
      return nullptr;
    }
    const std::scoped_lock lock(mutex_);
    constexpr std::size_t most_open = 4;
    if (open_.size() == most_open) open_.pop_front();
    return open_.emplace_back(file, frames).second;
  }

  using OpenFile = std::pair<std::size_t, std::shared_ptr<Trajectory>>;

  std::vector<std::string> paths_;
  LoadOptions options_;
  Ranks* ranks_;
  Place next_;
  std::mutex mutex_;
  std::vector<Place> places_;
  std::deque<OpenFile> open_;
};

bool is_digit(char sign) {
  return sign >= '0' && sign <= '9';
}

/// Removes a run of digits, and returns it without its leading zeros.
std::string_view take_digits(std::string_view& text) {
  std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  return digits;
}

}  // namespace

std::shared_ptr<Trajectory> trajectory_of_files(std::vector<std::string> paths, const LoadOptions& options,
                                                Ranks* ranks) {
  return std::make_shared<FileSequence>(std::move(paths), options, ranks);
}

std::string note_on_fractions(std::span<const std::string> paths) {
  for (std::size_t i = 1; i < paths.size(); ++i) {
    const std::string& one = paths[i - 1];
    const std::string& next = paths[i];
    const std::string_view shared(one.begin(), std::ranges::mismatch(one, next).in1);
    const std::size_t point = shared.find_last_not_of("0123456789");
    const bool is_fraction =
        point != std::string_view::npos && point > 0 && one[point] == '.' && is_digit(one[point - 1]);
    if (!is_fraction || one < next) continue;
    return printable(fmt::format(
        "{} plays before {}, because the digits after a point count as a whole number. If they are "
        "fractions, give all the same count of digits",
        std::filesystem::path(one).filename().string(), std::filesystem::path(next).filename().string()));
  }
  return "";
}

bool is_naturally_before(std::string_view one, std::string_view other) {
  const bool breaks_tie = one < other;
  while (!one.empty() && !other.empty()) {
    if (is_digit(one.front()) && is_digit(other.front())) {
      const std::string_view ours = take_digits(one);
      const std::string_view theirs = take_digits(other);
      if (ours != theirs) return std::pair(ours.size(), ours) < std::pair(theirs.size(), theirs);
      continue;
    }
    if (one.front() != other.front()) return one < other;
    one.remove_prefix(1);
    other.remove_prefix(1);
  }
  return one.empty() && (!other.empty() || breaks_tie);
}

}  // namespace nearglow

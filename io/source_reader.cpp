#include "io/source_reader.h"

#include <fmt/core.h>

#include "core/text.h"
#include "io/byte_stream.h"
#include "io/bytes/file_error.h"
#include "io/bytes/spool.h"
#include "io/frames/stacked_frames.h"
#include "io/frames/text_trajectory.h"
#include "io/sets/file_set.h"

namespace nearglow {
namespace {

void note_idle_options(const LoadOptions& options, Contents& contents) {
  const auto note_if = [&](bool is_given, const char* flag) {
    if (is_given)
      contents.notes.push_back(
          fmt::format("{} has no effect, because the file is {}", flag, contents.format));
  };
  note_if(options.separator.has_value(), "--separator");
  note_if(options.decimal.has_value(), "--decimal");
  note_if(options.header.has_value(), options.header == true ? "--header" : "--no-header");
}

bool is_gzip(const FileBytes& file) {
  return starts_like_gzip(file.read(0, 2).view);
}

}  // namespace

SourceReader::SourceReader(const std::vector<std::string>& paths, const LoadOptions& options,
                           const ProgressRange& progress, std::weak_ptr<Rank> rank)
    : options_(&options), scratch_(std::make_shared<ScratchFile>()), rank_(std::move(rank)) {
  const auto limit = static_cast<double>(options.most_bytes_kept);
  double known_bytes = 0;
  double gzip_bytes = 0;
  for (auto path = paths.begin(); path != paths.end() && !stays_on_disk_; ++path) {
    progress.check();
    const SharedBytes file = on_disk(*path);
    if (!file) continue;
    const auto size = static_cast<double>(file->size());
    if (is_gzip(*file)) {
      gzip_bytes += size;
    } else {
      known_bytes += size > limit ? size : std::max(size, declared_unpacked_bytes(file));
    }
    stays_on_disk_ = known_bytes + gzip_bytes > limit;
  }
  stays_on_disk_ = stays_on_disk_ || options.most_bytes_kept == 0;
  if (!stays_on_disk_) room_bytes_ = static_cast<std::int64_t>(std::min(limit - known_bytes, 0x1p62));
}

double SourceReader::unpacked_bytes(const std::string& path) const {
  const SharedBytes file = on_disk(path);
  if (!file) return 0;
  return std::max(static_cast<double>(file->size()), is_gzip(*file) ? 0 : declared_unpacked_bytes(file));
}

SharedBytes SourceReader::on_disk(const std::string& path) const {
  return options_->most_bytes_kept < UINT64_MAX ? bytes_on_disk(path, {Paths(path).name(), scratch_, rank_})
                                                : nullptr;
}

SharedBytes SourceReader::bytes_of(ByteStream& stream, const std::string& path,
                                   const ProgressRange& progress) {
  const SharedBytes file = on_disk(path);
  if (file && is_gzip(*file)) {
    Spool spool(file->disk(), &room_bytes_);
    stream.read_into(spool, progress);
    return spool.finish();
  }
  if (file && frame_format_for(stream.head()) != nullptr &&
      (stays_on_disk_ || file->size() > most_frame_bytes_kept)) {
    if (SharedBytes growing = growing_bytes_on_disk(path, file->disk().value())) return growing;
  }
  return file && stays_on_disk_ ? file : bytes_in_memory(stream.read_all(progress));
}

std::shared_ptr<Trajectory> SourceReader::open_trajectory(const std::string& path,
                                                          const ProgressRange& progress) {
  return naming_errors(Paths(path).name(), [&] {
    const std::unique_ptr<ByteStream> stream = unpacked(stream_file(path));
    const FrameFormat* format = options_->separator ? nullptr : frame_format_for(stream->head());
    return format != nullptr
               ? open_text_trajectory(bytes_of(*stream, path, progress), *format, *options_, progress)
               : nullptr;
  });
}

Contents SourceReader::read(const std::string& path, const ProgressRange& progress,
                            std::optional<std::string_view> bytes) {
  return naming_errors(Paths(path).name(), [&] {
    const std::unique_ptr<ByteStream> stream = unpacked(bytes ? stream_memory(*bytes) : stream_file(path));
    Reader& reader = reader_for(stream->head());
    LoadOptions options = *options_;
    options.file_name = Paths(path).name();
    Contents contents =
        reader(bytes_of(*stream, bytes ? "" : path, progress.part(0, 0.3)), options, progress.part(0.3, 1));
    const bool has_read_lines = (&reader == &read_xyz || &reader == &read_lammps) && !contents.trajectory;
    if (&reader != &read_delimited && !has_read_lines) note_idle_options(*options_, contents);
    if (options_->frame > 0U && !contents.trajectory &&
        !(options_->files_are_frames && contents.stacked_frames > 0))
      throw Error(
          fmt::format("there is no frame {}: it is no trajectory. --frames plays several files, or an array "
                      "of T × N points",
                      *options_->frame));
    if (options_->dataset && contents.choices.empty())
      contents.notes.push_back("--dataset has no effect, because the file is " + contents.format);
    return contents;
  });
}

Contents SourceReader::read_member(const Paths& source, const std::string& path,
                                   const ProgressRange& progress, std::optional<std::string_view> bytes) {
  const LoadOptions& options = *options_;
  Contents contents = read(path, progress, bytes);
  if (options.files_are_frames && contents.stacked_frames > 0) {
    contents = naming_errors(source.name(), [&] {
      return read_chosen_frame(trajectory_of_stack(std::move(contents)), options, progress.part(1, 1));
    });
  } else if (contents.stacked_frames > 1 && !source.is_set()) {
    contents.notes.push_back(
        fmt::format("its {} arrays of {} are shown together. If they are frames, give --frames",
                    format_count(contents.stacked_frames),
                    counted(contents.table->rows() / contents.stacked_frames, "row")));
  }
  note_missing_parts(std::max<std::size_t>(source.files.size(), 1), contents);
  if (contents.trajectory && source.is_set())
    contents.notes.push_back(
        fmt::format("took frame {} into one set with the other files. --frames plays them one after another",
                    contents.frame));
  if (options.files_are_frames && !contents.trajectory)
    contents.notes.emplace_back("--frames has no effect, because it is one file and no trajectory");
  return contents;
}

}  // namespace nearglow

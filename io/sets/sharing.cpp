#include "io/sets/sharing.h"

#include <fmt/core.h>

#include <filesystem>
#include <numeric>

#include "core/rank_calls.h"
#include "core/text.h"
#include "dataset/sharded_table.h"
#include "dataset/table_slice.h"
#include "io/bytes/file_error.h"
#include "io/frames/trajectory.h"
#include "io/serialization.h"
#include "io/source_reader.h"

namespace nearglow {

template <class Archive>
void serialize(Archive& archive, DatasetChoice& choice) {
  transfer(archive, choice.name, choice.axes);
}

namespace {

/// What the other ranks learn of a file.
struct FileOutline {
  std::size_t file = 0;
  double unpacked_bytes = 0;
  TableOutline table;
  Contents contents;  ///< Without its table and its trajectory.

  template <class Archive>
  void serialize(Archive& archive) {
    transfer(archive, file, unpacked_bytes, table, contents.format, contents.notes, contents.column_notes,
             contents.axes, contents.choices, contents.chosen, contents.period, contents.split_files,
             contents.label);
  }
};

/// A source as one rank has it.
struct RankSource {
  OpenedSource opened;
  std::vector<Row> starts;
  double unpacked_bytes = 0;
};

std::uint64_t bytes_in_file(const std::string& path) {
  std::error_code failure;
  const std::uint64_t bytes = std::filesystem::file_size(path, failure);
  return failure ? 0 : bytes;
}

/// One rank's part in opening a source.
class ShareOpener {
 public:
  ShareOpener(Rank& rank, const Paths& source, LoadOptions options, OpenedAs role,
              std::vector<std::uint64_t> file_bytes)
      : rank_(rank),
        source_(source),
        paths_(source.all()),
        options_(std::move(options)),
        role_(role),
        file_bytes_(std::move(file_bytes)),
        opened_(paths_.size()) {}

  RankSource open() {
    std::vector<FileOutline> outlines = concatenated(all_gathered(&rank_, open_first_files()));
    std::ranges::sort(outlines, {}, &FileOutline::file);
    RankSource own;
    std::vector<Row> file_rows;
    for (const FileOutline& outline : outlines) {
      file_rows.push_back(outline.table.rows);
      own.unpacked_bytes += outline.unpacked_bytes;
    }
    own.starts = share_starts(file_rows, rank_.count);
    own.opened.first_file = outlines.front().contents;
    if (!source_.is_set()) {
      own.opened.contents = std::move(opened_.front());
      return own;
    }
    leave_out_others(outlines, range_at(own.starts, rank_.number));
    const auto take = [&](std::size_t file, const ProgressRange& progress) {
      return opened_[file].table ? std::move(opened_[file]) : read(alone_, file, progress);
    };
    own.opened.set = std::make_shared<const FileSet>(source_, take, rank_.progress.part(0.9, 1));
    own.opened.contents = own.opened.set->contents();
    return own;
  }

 private:
  Contents read(SourceReader& reader, std::size_t file, const ProgressRange& progress) const {
    if (bytes_in_file(paths_[file]) != file_bytes_[file]) {
      throw FileError(Paths(paths_[file]).name(),
                      fmt::format("rank {} does not find the file that rank 0 has there. All ranks must see "
                                  "the same files",
                                  rank_.number));
    }
    const std::string& path = paths_[file];
    if (role_ == OpenedAs::source) return reader.read_member(source_, path, progress);
    const std::shared_ptr<Trajectory> frames = reader.open_trajectory(path, progress);
    return frames ? naming_errors(printable(path), [&] { return frames->read(0, progress); })
                  : reader.read(path, progress);
  }

  /// Gives the outlines that this rank is to tell the others.
  std::vector<FileOutline> open_first_files() {
    const std::vector<std::optional<int>> readers = first_readers(file_bytes_, rank_.count);
    const auto count = static_cast<double>(paths_.size());
    std::vector<FileOutline> outlines;
    for (std::size_t file = 0; file < paths_.size(); ++file) {
      if (readers[file].value_or(0) == rank_.number) outlines.push_back({file});
      if (readers[file]) continue;
      const std::shared_ptr<Rank> while_reading(&rank_, [](Rank* /*borrowed*/) {});
      SourceReader together({}, options_, rank_.progress, while_reading);
      opened_[file] = read(together, file, rank_.progress.part(0, 0.9 / count));
    }
    const ProgressRange rest = rank_.progress.part(0.9 / count, 0.9);
    in_parallel(outlines.size(), 1, rest, [&](std::size_t i, std::size_t) {
      FileOutline& outline = outlines[i];
      Contents& contents = opened_[outline.file];
      const double done = static_cast<double>(i) / static_cast<double>(outlines.size());
      if (!contents.table) contents = read(alone_, outline.file, rest.part(done, done));
      const Table& table = *contents.table;
      outline = {outline.file, alone_.unpacked_bytes(paths_[outline.file]),
                 source_.is_set() ? TableOutline::of(table) : TableOutline{table.rows()}, contents};
    });
    return outlines;
  }

  /// Puts stand-ins in place of the files that have no row of the share.
  void leave_out_others(std::vector<FileOutline>& outlines, RowRange share) {
    Row start = 0;
    for (FileOutline& outline : outlines) {
      const RowRange rows{start, outline.table.rows};
      start = rows.end();
      if (share.part_of(rows).count > 0) continue;
      const auto open_later = [path = paths_[outline.file], options = options_, count = rows.count] {
        Progress unwatched;
        auto table =
            SourceReader({}, options, ProgressRange(unwatched)).read(path, ProgressRange(unwatched)).table;
        if (table->rows() != count)
          throw FileError(Paths(path).name(), "it has changed since it was opened. Open it again");
        return table;
      };
      opened_[outline.file] = std::move(outline.contents);
      opened_[outline.file].table = std::make_shared<AbsentTable>(std::move(outline.table), open_later);
    }
  }

  Rank& rank_;
  const Paths& source_;
  std::vector<std::string> paths_;
  LoadOptions options_;
  OpenedAs role_;
  std::vector<std::uint64_t> file_bytes_;
  std::vector<Contents> opened_;
  SourceReader alone_{{}, options_, rank_.progress};
};

std::shared_ptr<const RankSource> open_share(Rank& rank, const Paths& source, LoadOptions options,
                                             OpenedAs role, std::vector<std::uint64_t> file_bytes) {
  options.most_bytes_kept = 0;  // Files stay on disk, so that only the rank's own rows take memory.
  return std::make_shared<const RankSource>(
      ShareOpener(rank, source, std::move(options), role, std::move(file_bytes)).open());
}

std::shared_ptr<const Table> table_of_share(Rank& rank, Shard<const RankSource> source) {
  return std::make_shared<TableShare>(source->opened.contents.table, rank.rows);
}

}  // namespace

std::vector<std::optional<int>> first_readers(std::span<const std::uint64_t> file_bytes, int ranks) {
  const double share = std::accumulate(file_bytes.begin(), file_bytes.end(), 0.0) / ranks;
  const auto is_large = [&](std::uint64_t bytes) {
    return file_bytes.size() == 1 || static_cast<double>(bytes) > 1.5 * share;
  };
  double small_bytes = 0;
  for (const std::uint64_t bytes : file_bytes) {
    if (!is_large(bytes)) small_bytes += static_cast<double>(bytes);
  }
  std::vector<std::optional<int>> readers;
  double before = 0;
  for (const std::uint64_t bytes : file_bytes) {
    readers.emplace_back();
    if (is_large(bytes)) continue;
    const double middle = before + static_cast<double>(bytes) / 2;
    readers.back() = std::min(static_cast<int>(middle / std::max(small_bytes, 1.0) * ranks), ranks - 1);
    before += static_cast<double>(bytes);
  }
  return readers;
}

std::vector<Row> share_starts(std::span<const Row> file_rows, int ranks) {
  std::vector<Row> file_starts{0};
  std::partial_sum(file_rows.begin(), file_rows.end(), std::back_inserter(file_starts));
  const Row slack = file_starts.back() / ranks / 8;
  std::vector<Row> starts = even_starts(file_starts.back(), ranks);
  for (Row& start : starts) {
    const auto next = std::ranges::lower_bound(file_starts, start);
    const Row nearest = *next == start || *next - start <= start - next[-1] ? *next : next[-1];
    if (std::max(nearest, start) - std::min(nearest, start) <= slack) start = nearest;
  }
  return starts;
}

OpenedSource open_on_ranks(Ranks& ranks, const Paths& source, const LoadOptions& options, OpenedAs role,
                           const ProgressRange& progress) {
  std::vector<std::uint64_t> file_bytes;
  std::ranges::transform(source.all(), std::back_inserter(file_bytes), bytes_in_file);
  const Sharded<const RankSource> sources = make_shards<open_share>(
      progress, std::make_shared<const Shares>(ranks), source, options, role, file_bytes);
  const RankSource& own = sources.first();
  OpenedSource opened = own.opened;
  opened.contents.table = std::make_shared<ShardedTable>(
      make_shards<table_of_share>(std::make_shared<const Shares>(ranks, own.starts), sources),
      own.unpacked_bytes > static_cast<double>(options.most_bytes_kept));
  return opened;
}

}  // namespace nearglow

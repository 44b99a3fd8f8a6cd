#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/progress.h"
#include "dataset/dataset.h"
#include "io/sets/paths.h"
#include "packed/cache.h"

namespace nearglow {

struct Contents;
class PointSample;
class Preview;

/// --memory, --gpu-memory and --cache-size.
struct MemoryBudgets {
  std::uint64_t host_bytes = UINT64_MAX;
  std::uint64_t gpu_bytes = UINT64_MAX;
  CacheSettings cache;
  /// Points that would be packed are only measured: the dataset has their bounds, and an empty array of their
  /// type.
  bool only_measures = false;

  /// The share for a table's bytes.
  std::uint64_t most_bytes_kept() const { return std::min<std::uint64_t>(1'000'000'000, host_bytes / 4); }
};

/// The user's overrides. Unset fields are detected from the file.
struct LoadOptions {
  std::vector<std::string> axes;       ///< --x, --y and --z: none, two or three column names.
  std::optional<char> separator;       ///< --separator. A space stands for any run of blanks.
  std::optional<char> decimal;         ///< --decimal: '.' or ','.
  std::optional<bool> header;          ///< --header or --no-header.
  std::optional<std::string> dataset;  ///< --dataset.
  std::optional<std::size_t> frame;    ///< --frame. Empty takes the first that has points.
  bool files_are_frames = false;       ///< --frames.
  /// With no `axes`, these columns are taken if the file has all of them.
  std::vector<std::string> likely_axes;
  /// A regular file, or a set of them taken together, that unpacks to more than this stays on disk.
  std::uint64_t most_bytes_kept = UINT64_MAX;
  /// With budgets, the points of a table that stays on disk are packed, as are those that would not fit as an
  /// array. With none, they are always an array.
  std::optional<MemoryBudgets> budgets;
  /// Set for a Reader whose table may find damage long after it was opened, and must then name the file.
  std::string file_name;

  // load_dataset leaves these to its caller.
  std::optional<std::string> distance_to;  ///< --distance-to.
  std::vector<std::string> distance_axes;  ///< --distance-axes: columns of that file.
  std::vector<std::string> distance_from;  ///< --distance-from: columns of this one, in place of its axes.
};

/// Opens a file of any known format, or a set of them. The result has at least one point. Throws an Error
/// that starts with a file's name. If `bytes` are given, a copy of them stands in for the one file. A
/// `preview` gets samples of the points while they are read.
Dataset load_dataset(const Paths& paths, const LoadOptions& options, Progress& progress,
                     std::optional<std::string_view> bytes = {}, Preview* preview = nullptr);

/// The same with the rows divided among the `ranks`, unless that is null or they cannot be. Rank 0 alone
/// reads what is no regular file, and a file of several frames.
Dataset load_shared(Ranks* ranks, const Paths& paths, const LoadOptions& options, Progress& progress,
                    Preview* preview = nullptr);

/// The same for a table that is in memory already. Errors start with `name`.
Dataset dataset_in_memory(const std::string& name, Contents contents, const LoadOptions& options);

/// The first sample that load_dataset would give a preview, without the scan that follows. Null if it has
/// none.
std::shared_ptr<const PointSample> first_sample(const Paths& paths, const LoadOptions& options,
                                                Row most_points, Progress& progress);

/// The same file with other columns as its axes. Throws an Error if no row then has a position.
Dataset with_axes(const Dataset& dataset, const std::vector<std::size_t>& axes, Progress& progress,
                  const std::optional<MemoryBudgets>& budgets = {});

/// The names of the formats that this build reads.
std::vector<std::string> readable_formats();

/// The HDF5 library's version, or "no: " and why. It is loaded on demand, so a build with it may yet lack it.
std::string hdf5_status();

}  // namespace nearglow

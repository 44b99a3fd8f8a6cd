#include "io/sets/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "io/byte_stream.h"
#include "io/bytes/file_error.h"
#include "io/formats.h"
#include "io/pcd/header.h"
#include "io/ply/header.h"
#include "io/text/other_formats.h"

namespace nearglow {
namespace {

namespace fs = std::filesystem;

bool is_among(const std::string& text, std::initializer_list<std::string_view> list) {
  return std::ranges::count(list, text) > 0;
}

/// What a file in a folder may hold. A folder gives only those of the first kind that it has, since the later
/// ones often lie beside points as their footprint, model or metadata.
enum class Holds {
  points,
  perhaps_points,
  scans_or_arrays,
  shapes_or_records,
  json,
  unreadable_points,
  other
};

/// By its first bytes. A ZIP file needs its name too, since most are not NPZ.
Holds holds_by_signature(const fs::path& path) {
  try {
    const std::unique_ptr<ByteStream> stream = unpacked(stream_file(path.string()));
    const std::string_view head = stream->head();
    if (&reader_for(head) == &read_delimited || head.starts_with("PK")) return Holds::other;
    const bool is_plain =
        starts_like_ply(head) || starts_like_pcd(head) ||
        std::ranges::any_of(std::array{"LASF", "\x93NUMPY", "PAR1", "FEA1", "ARROW1", "\xFF\xFF\xFF\xFF"},
                            [&](const char* start) { return head.starts_with(start); });
    return is_plain ? Holds::points : Holds::scans_or_arrays;
  } catch (const Error&) {
    return Holds::other;
  }
}

/// The name decides where it can, so that a damaged tile is an error and is not passed over.
Holds holds_of(const fs::path& path) {
  fs::path name = folded(path.filename().string());
  if (name.extension() == ".gz") name = name.stem();
  const std::string extension = name.extension().string();
  if (is_among(extension,
               {".las", ".laz", ".copc", ".ply", ".pcd", ".npy", ".parquet", ".geoparquet", ".parq", ".pq",
                ".feather", ".arrow", ".arrows", ".ipc", ".csv", ".tsv", ".xyz", ".pts"}))
    return Holds::points;
  if (is_among(extension,
               {".ptx", ".npz", ".fits", ".fit", ".h5", ".hdf5", ".h5ad", ".lammpstrj", ".dump", ".extxyz"}))
    return Holds::scans_or_arrays;
  if (is_among(extension, {".bz2", ".xz", ".zst", ".snappy", ".zip", ".7z", ".e57"}))
    return Holds::unreadable_points;
  if (is_among(name.stem().string(), {"readme", "license", "licence", "copying", "notice", "changelog",
                                      "changes", "citation", "authors"}))
    return Holds::other;
  if (is_among(extension, {".txt", ".asc", ".tab"})) return Holds::perhaps_points;
  if (const Holds holds = holds_by_signature(path); holds != Holds::other) return holds;
  if (is_among(extension, {".obj", ".geojson", ".geojsonl", ".geojsons", ".jsonl", ".ndjson"}))
    return Holds::shapes_or_records;
  if (extension == ".json") return Holds::json;
  return extension == ".dat" || (extension.empty() && name.string().starts_with("part-"))
             ? Holds::perhaps_points
             : Holds::other;
}

/// Whether the first lines of a text have points, as a log's or a note's do not.
bool starts_with_points(const fs::path& path) {
  try {
    std::string start(64 << 10, '\0');
    start.resize(unpacked(stream_file(path.string()))->read(start));
    Progress progress;
    load_dataset(path.string(), {}, progress, start);
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool is_zarr_store(const fs::path& folder) {
  std::error_code unknown;
  return std::ranges::any_of(std::array{".zgroup", ".zarray", "zarr.json"},
                             [&](const char* name) { return fs::exists(folder / name, unknown); });
}

/// At any depth, in the order of their paths' bytes. A folder that links lead to twice is read once.
std::vector<std::string> visible_files_in(const fs::path& top) {
  std::vector<std::string> files;
  std::set<fs::path> seen;
  for (std::set<fs::path> folders{top}; !folders.empty();) {
    const fs::path folder = folders.extract(folders.begin()).value();
    std::error_code error;
    if (!seen.insert(fs::canonical(folder, error)).second) continue;
    for (fs::directory_iterator item(folder, error), end; !error && item != end; item.increment(error)) {
      const std::string name = item->path().filename().string();
      std::error_code unknown;
      if (name.starts_with('.') || name.starts_with('_') || item->is_other(unknown)) continue;
      item->is_directory(unknown) ? void(folders.insert(item->path()))
                                  : files.push_back(item->path().string());
    }
    if (error) throw Error(fmt::format("{}: {}", printable(folder.string()), error.message()));
  }
  std::ranges::sort(files);
  return files;
}

std::uintmax_t bytes_in(const std::pair<const Holds, std::vector<fs::path>>& kind) {
  std::uintmax_t bytes = 0;
  for (const fs::path& path : kind.second) {
    std::error_code unknown;
    if (const std::uintmax_t size = fs::file_size(path, unknown); !unknown) bytes += size;
  }
  return bytes;
}

void add_point_files(const fs::path& folder, bool as_frames, std::vector<fs::path>& files,
                     std::vector<fs::path>& passed_over) {
  std::map<Holds, std::vector<fs::path>> found;
  for (const std::string& path : visible_files_in(folder)) {
    found[holds_of(path)].emplace_back(path);
  }
  auto taken = found.begin();
  if (taken != found.end() && taken->first == Holds::perhaps_points &&
      (found.contains(Holds::scans_or_arrays) || found.contains(Holds::shapes_or_records)) &&
      std::ranges::none_of(taken->second, starts_with_points))
    ++taken;
  // A simulation writes its logs and its tables of energies beside its snapshots.
  if (const auto end = found.lower_bound(Holds::json); as_frames && end != found.begin())
    taken = std::ranges::max_element(found.begin(), end, {}, bytes_in);
  const Holds kind = taken != found.end() ? taken->first : Holds::other;
  if (kind >= Holds::json && is_zarr_store(folder))
    naming_errors(printable(folder.string()), [] { refuse_format("a Zarr store", convert_zarr); });
  if (kind > Holds::json) throw Error(printable(folder.string()) + ": it is a folder with no point files");
  for (const auto& [holds, paths] : found) {
    if (holds != kind && (holds == Holds::json || holds == Holds::other)) continue;
    std::vector<fs::path>& list = holds == kind ? files : passed_over;
    list.insert(list.end(), paths.begin(), paths.end());
  }
}

/// Absolute, with no dots and no slash at the end. The last part stays a link if it is one.
fs::path plain_path(const fs::path& path, bool is_folder) {
  const fs::path whole = fs::absolute(path);
  return is_folder ? fs::canonical(whole) : fs::weakly_canonical(whole.parent_path()) / whole.filename();
}

fs::path common_start(const fs::path& one, const fs::path& other) {
  fs::path common;
  const auto end = std::mismatch(one.begin(), one.end(), other.begin(), other.end()).first;
  std::for_each(one.begin(), end, [&](const fs::path& part) { common /= part; });
  return common;
}

}  // namespace

Paths Paths::of_set(std::string root, std::vector<std::string> files) {
  Paths set;
  set.root = std::move(root);
  set.files = std::move(files);
  set.given = set.files.size() > 1 ? set.all() : std::vector{set.root};
  return set;
}

Paths Paths::with_files(bool as_frames) const {
  std::error_code unknown;
  if (is_set() || is_standard_input() || (given.size() == 1 && !fs::is_directory(given.front(), unknown)))
    return *this;
  if (std::ranges::count(given, "") > 0) throw UsageError("a file's name is empty");
  if (std::ranges::count(given, "-") > 0) throw UsageError("standard input cannot be one of several files");

  std::vector<fs::path> found;
  std::vector<fs::path> others;
  fs::path top;
  for (const std::string& one : given) {
    const bool is_folder = fs::is_directory(one, unknown);
    const fs::path path = plain_path(one, is_folder);
    is_folder ? add_point_files(path, as_frames, found, others) : found.push_back(path);
    const fs::path folder = is_folder ? path : path.parent_path();
    top = top.empty() ? folder : common_start(top, folder);
  }
  Paths set(given);
  set.root = given.size() == 1 ? given.front() : fs::proximate(top).string();
  std::set<fs::path> seen;
  for (const fs::path& path : found) {
    // Spark writes an empty partition as a text file of no bytes.
    const bool is_empty = is_among(folded(path.extension().string()), {".csv", ".tsv", ".txt", ""}) &&
                          fs::file_size(path, unknown) == 0;
    const fs::path target = fs::canonical(path, unknown);
    if (!is_empty && seen.insert(unknown ? path : target).second)
      set.files.push_back(path.lexically_relative(top).string());
  }
  if (set.files.empty()) throw Error(name() + ": every file is empty");
  for (const fs::path& path : others) {
    set.passed_over.push_back(path.lexically_relative(top).string());
  }
  return set;
}

std::vector<std::string> Paths::all() const {
  if (!is_set()) return given;
  std::vector<std::string> paths(files.size());
  std::ranges::transform(files, paths.begin(), [&](const std::string& file) {
    return root == "." ? file : (fs::path(root) / file).string();
  });
  return paths;
}

std::string Paths::name() const {
  if (is_standard_input()) return "standard input";
  std::string first = printable(given.front());
  while (first.size() > 1 && first.ends_with('/')) {
    first.pop_back();
  }
  return given.size() == 1 ? first : fmt::format("{} and {} more", first, format_count(given.size() - 1));
}

}  // namespace nearglow

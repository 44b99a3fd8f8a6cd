#include "io/sets/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "io/byte_stream.h"
#include "io/formats.h"

namespace nearglow {
namespace {

namespace fs = std::filesystem;

bool is_among(const std::string& text, std::initializer_list<std::string_view> list) {
  return std::ranges::count(list, text) > 0;
}

bool has_binary_signature(const fs::path& path) {
  try {
    return &reader_for(unpacked(stream_file(path.string()))->head()) != &read_delimited;
  } catch (const Error&) {
    return false;
  }
}

enum class Holds { points, perhaps_points, unreadable_points, other };

/// The name decides where it can, so that a damaged tile is an error and is not passed over.
Holds holds_of(const fs::path& path) {
  fs::path name = folded(path.filename().string());
  if (name.extension() == ".gz") name = name.stem();
  const std::string extension = name.extension().string();
  if (is_among(extension,
               {".las", ".laz", ".copc", ".ply", ".pcd", ".npy", ".parquet", ".geoparquet", ".parq", ".pq",
                ".feather", ".arrow", ".arrows", ".ipc", ".csv", ".tsv", ".xyz", ".pts"}))
    return Holds::points;
  if (is_among(extension, {".bz2", ".xz", ".zst", ".snappy", ".zip", ".7z", ".e57", ".ptx", ".npz", ".h5",
                           ".hdf5", ".fits"}))
    return Holds::unreadable_points;
  if (is_among(name.stem().string(), {"readme", "license", "licence", "copying", "notice", "changelog",
                                      "changes", "citation", "authors"}))
    return Holds::other;
  if (is_among(extension, {".txt", ".asc", ".tab"})) return Holds::perhaps_points;
  if (has_binary_signature(path)) return Holds::points;
  return extension == ".dat" || (extension.empty() && name.string().starts_with("part-"))
             ? Holds::perhaps_points
             : Holds::other;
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

void add_point_files(const fs::path& folder, std::vector<fs::path>& files,
                     std::vector<fs::path>& passed_over) {
  std::vector<fs::path> sure;
  std::vector<fs::path> unsure;
  for (const std::string& path : visible_files_in(folder)) {
    const Holds holds = holds_of(path);
    if (holds == Holds::points) sure.emplace_back(path);
    if (holds == Holds::perhaps_points) unsure.emplace_back(path);
    if (holds == Holds::unreadable_points) passed_over.emplace_back(path);
  }
  if (sure.empty()) sure.swap(unsure);
  if (sure.empty()) throw Error(printable(folder.string()) + ": it is a folder with no point files");
  files.insert(files.end(), sure.begin(), sure.end());
  passed_over.insert(passed_over.end(), unsure.begin(), unsure.end());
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

Paths Paths::with_files() const {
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
    is_folder ? add_point_files(path, found, others) : found.push_back(path);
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

#pragma once

#include <string>
#include <vector>

namespace nearglow {

/// Where points are read from: one file, or a set, which is several files or a folder.
struct Paths {
  /// As the user gave them. "-" is standard input.
  std::vector<std::string> given;

  /// A set's files, relative to `root`, in the order of their rows. Both are empty for one file, and until
  /// with_files() has listed them.
  std::string root;
  std::vector<std::string> files;
  std::vector<std::string> passed_over;  ///< Other files in the folders, which might hold points.

  // NOLINTBEGIN(google-explicit-constructor): one path is the usual case.
  Paths(std::string path) : given{std::move(path)} {}
  Paths(const char* path) : given{path} {}
  // NOLINTEND(google-explicit-constructor)
  explicit Paths(std::vector<std::string> paths = {}) : given(std::move(paths)) {}

  /// These files of `root`, whatever else it holds.
  static Paths of_set(std::string root, std::vector<std::string> files);

  /// The same, with a set's files listed if they are not yet. Throws an Error that names a path.
  Paths with_files(bool as_frames = false) const;

  bool is_set() const { return !files.empty(); }
  bool is_standard_input() const { return given == std::vector<std::string>{"-"}; }

  /// The one file, or a set's root.
  const std::string& path() const { return is_set() ? root : given.front(); }
  /// Every file that is read.
  std::vector<std::string> all() const;
  /// Safe to show: the one path that was given, or as in "a.laz and 3 more".
  std::string name() const;
};

}  // namespace nearglow

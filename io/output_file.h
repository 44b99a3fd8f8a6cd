#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/system.h"
#include "io/byte_stream.h"
#include "io/sets/paths.h"

namespace nearglow {

/// An atomic file write: data goes to a temporary file, which finish() renames. A failure or an interrupt
/// leaves the previous file intact. Every function throws an Error that names the file and the cause.
class OutputFile {
 public:
  /// "-" is standard output. Standard output, pipes and devices are written directly.
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  /// False for what is written directly.
  bool can_rewrite() const { return !temporary_.empty(); }
  /// Replaces the first bytes. Only finish() may follow.
  void rewrite_start(std::string_view bytes);
  /// For another program that writes the bytes in place of write().
  std::string open_path() const;
  void finish();

 private:
  [[noreturn]] void fail(std::error_code cause) const;
  void check(bool succeeded) const;

  std::string path_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;  ///< Empty if there is none.
  bool is_nameless_ = false;  ///< It gets that name only in finish(), so not even SIGKILL leaves it behind.
  std::optional<DeleteOnInterrupt> guard_;
  FileHandle file_;
};

void save_file(const std::string& path, std::string_view bytes);

/// Throws what OutputFile would, and leaves no trace. A pipe or a device is not tried.
void require_writable(const std::string& path);

/// Throws a UsageError if `output` is one of the files of `source`, under any name.
void protect_source(const Paths& source, const std::string& output);

/// STEM.EXTENSION, or STEM-2.EXTENSION and so on: the first that is not in the working folder.
std::string unused_path(std::string_view stem, std::string_view extension);

}  // namespace nearglow

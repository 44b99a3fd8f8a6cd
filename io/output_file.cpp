#include "io/output_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <random>

#include "core/error.h"
#include "core/text.h"

namespace nearglow {

namespace fs = std::filesystem;

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (path_ == "-") {
    file_.reset(stdout);
  } else if (fs::is_other(status) || fs::is_directory(status)) {
    file_.reset(std::fopen(path_.c_str(), "wb"));
  } else {
    // Renaming over a file needs no permission on it.
    if (is_read_only(path_))
      throw Error(printable(path_) +
                  ": it is read-only, so it was not replaced. Choose another name, or make it writable");
    // Replace a symbolic link's target, not the link.
    target_ = fs::weakly_canonical(path_, error);
    if (error) fail(error);
    temporary_ = target_.parent_path() / fmt::format(".nearglow-{:08x}.tmp", std::random_device()());
    guard_.emplace(temporary_.string());
    file_.reset(open_nameless_file(fs::absolute(target_).parent_path().string()));
    is_nameless_ = file_ != nullptr;
    if (!file_) file_.reset(std::fopen(temporary_.string().c_str(), "wbx"));
    if (file_ && fs::exists(status)) fs::permissions(open_path(), status.permissions(), error);
  }
  check(file_ != nullptr);
}

OutputFile::~OutputFile() {
  file_.reset();
  if (std::error_code ignored; !temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::fail(std::error_code cause) const {
  throw Error(fmt::format("{}: cannot be written: {}", path_ == "-" ? "standard output" : printable(path_),
                          cause.message()));
}

void OutputFile::check(bool succeeded) const {
  if (!succeeded) fail({errno, std::generic_category()});
}

void OutputFile::write(std::string_view bytes) {
  check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

void OutputFile::rewrite_start(std::string_view bytes) {
  check(std::fseek(file_.get(), 0, SEEK_SET) == 0);
  write(bytes);
}

std::string OutputFile::open_path() const {
  return is_nameless_ ? path_of_open_file(file_.get()) : temporary_.empty() ? path_ : temporary_.string();
}

void OutputFile::finish() {
  check(flush_to_disk(file_.get()));
  if (temporary_.empty()) return;
  if (is_nameless_) check(name_file(file_.get(), temporary_.string()));
  check(std::fclose(file_.release()) == 0);
  std::error_code error;
  fs::rename(temporary_, target_, error);
  if (error) fail(error);
  temporary_.clear();
}

void save_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.finish();
}

void require_writable(const std::string& path) {
  if (std::error_code ignored; !fs::is_other(path, ignored)) const OutputFile trial(path);
}

void protect_source(const Paths& source, const std::string& output) {
  std::error_code missing;
  if (output == "-" || !fs::exists(output, missing)) return;
  for (const std::string& path : source.with_files().all()) {
    if (fs::equivalent(path == "-" ? standard_input_path() : path, output, missing))
      throw UsageError(
          fmt::format("{}: that would overwrite the source. Choose another name", printable(output)));
  }
}

std::string unused_path(std::string_view stem, std::string_view extension) {
  for (int number = 1;; ++number) {
    std::string path = number == 1 ? fmt::format("{}.{}", stem, extension)
                                   : fmt::format("{}-{}.{}", stem, number, extension);
    if (std::error_code ignored; !fs::exists(fs::symlink_status(path, ignored))) return path;
  }
}

}  // namespace nearglow

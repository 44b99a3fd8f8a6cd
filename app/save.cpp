#include "app/save.h"

#include <fmt/core.h>

#include <cerrno>
#include <filesystem>
#include <random>

#include "core/error.h"
#include "core/text.h"

namespace nearglow {
namespace {

namespace fs = std::filesystem;

std::error_code write_bytes(const fs::path& path, const char* mode, std::string_view bytes) {
  std::FILE* file = std::fopen(path.string().c_str(), mode);
  if (file == nullptr) return {errno, std::generic_category()};
  int cause = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() ? 0 : errno;
  if (std::fclose(file) != 0 && cause == 0) cause = errno;
  return {cause, std::generic_category()};
}

std::error_code replace(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  // A pipe or a device is written to, not replaced, and so is the file behind a link.
  if (fs::is_other(fs::status(path, error))) return write_bytes(path, "wb", bytes);
  const fs::path target = fs::weakly_canonical(path, error);
  if (error) return error;

  const fs::path temporary =
      target.parent_path() / fmt::format(".nearglow-{:08x}.tmp", std::random_device()());
  error = write_bytes(temporary, "wbx", bytes);
  if (!error) fs::rename(temporary, target, error);
  if (std::error_code ignored; error) fs::remove(temporary, ignored);
  return error;
}

}  // namespace

void save_file(const std::string& path, std::string_view bytes) {
  if (const std::error_code error = replace(path, bytes)) {
    throw Error(fmt::format("{}: cannot be written: {}", printable(path), error.message()));
  }
}

}  // namespace nearglow

#include "app/workspace/user_state.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "app/workspace/session.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

std::filesystem::path lock_path_of(std::filesystem::path backup) {
  return backup.replace_extension(".lock");
}

void remove_files(const UserState::Backup& backup) {
  std::error_code ignored;
  std::filesystem::remove(backup.path, ignored);
  std::filesystem::remove(lock_path_of(backup.path), ignored);
}

std::string describe_backup(const std::filesystem::path& path) {
  try {
    const Session session = read_session(path.string());
    const SharedAnnotations& annotations = session.view.rows.annotations;
    const std::vector<std::string> names = annotations ? annotations->names() : std::vector<std::string>();
    const std::filesystem::path source =
        session.source.file ? session.source.file->name() : session.source.scene.name;
    return printable(
        fmt::format("{}: {}", source.filename().string(), names.empty() ? "all removed" : listed(names)));
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace

UserState::UserState(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  for (std::filesystem::directory_iterator item(folder_ / "unsaved", error), end; !error && item != end;
       item.increment(error)) {
    if (!is_session_path(item->path().string())) continue;
    auto lock = std::make_unique<FileLock>(lock_path_of(item->path()).string());
    if (lock->is_held()) offers_.push_back({item->path(), std::move(lock), describe_backup(item->path())});
  }
}

std::vector<std::filesystem::path> UserState::recent_files() const {
  std::vector<std::filesystem::path> paths;
  std::ifstream list(folder_ / "recent");
  for (std::string path; std::getline(list, path, '\0');) {
    if (std::error_code ignored;
        std::filesystem::is_regular_file(path, ignored) || std::filesystem::is_directory(path, ignored))
      paths.emplace_back(path);
  }
  return paths;
}

void UserState::add_recent(const std::string& path) const {
  constexpr std::size_t most_recent = 8;
  std::error_code ignored;
  std::filesystem::path newest = std::filesystem::absolute(path, ignored).lexically_normal();
  if (!newest.has_filename()) newest = newest.parent_path();
  std::vector<std::filesystem::path> paths = recent_files();
  std::erase(paths, newest);
  paths.insert(paths.begin(), newest);
  paths.resize(std::min(paths.size(), most_recent));
  std::string list;
  for (const std::filesystem::path& recent : paths) {
    list += recent.string() + '\0';
  }
  std::filesystem::create_directories(folder_, ignored);
  try {
    save_file((folder_ / "recent").string(), list);
  } catch (
      const Error&) {  // NOLINT(bugprone-empty-catch): the list is a convenience, and not worth an error.
  }
}

void UserState::discard_offer(const std::filesystem::path& path) {
  const auto offer = std::ranges::find(offers_, path, &Backup::path);
  if (offer == offers_.end()) return;
  remove_files(*offer);
  offers_.erase(offer);
}

void UserState::accept_offer(const std::filesystem::path& path) {
  const auto offer = std::ranges::find(offers_, path, &Backup::path);
  if (offer == offers_.end()) return;
  remove_backup();
  own_.splice(own_.end(), offers_, offer);
}

std::string UserState::backup_path() {
  if (own_.empty()) {
    std::filesystem::create_directories(folder_ / "unsaved");
    std::random_device random;
    const auto path =
        folder_ / "unsaved" / fmt::format("{:08x}{:08x}{}", random(), random(), session_extension);
    Backup& backup = own_.emplace_back();
    backup.path = path;
    backup.lock = std::make_unique<FileLock>(lock_path_of(path).string());
  }
  return own_.front().path.string();
}

void UserState::remove_backup() {
  std::ranges::for_each(own_, remove_files);
  own_.clear();
  backed_up = nullptr;
}

}  // namespace nearglow
